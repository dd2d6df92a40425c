import { Alert, Anchor, Button, Card, Group, SimpleGrid, Stack, Switch, Text } from "@mantine/core";
import { IconAlertTriangle, IconArrowsExchange } from "@tabler/icons-react";
import { Link, useParams } from "react-router";
import { metricColumn, type Quantity, titleWithUnit } from "@/analysis/columns";
import { breakdownOf } from "@/analysis/figures/stacks";
import { formatNumber, signed } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { mixingWarnings } from "@/analysis/mixing";
import { toPoint } from "@/analysis/point";
import { compare, overheadPercent } from "@/analysis/ratios";
import { useCatalog } from "@/api/catalog";
import { usePoint } from "@/api/points";
import type { Catalog, PointDetail } from "@/api/types";
import { Flags, StatusBadge } from "@/ui/badges";
import { Page, Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { Loading, Problem } from "@/ui/states";
import { useUrl } from "@/ui/useUrl";
import { Value } from "@/ui/Value";
import { factsOf, titleOf } from "./facts";

const BREAKDOWNS = [
  "cycles_by_phase",
  "instructions_by_class",
  "area_kge_by_block",
  "energy_core_nj_by_block",
];

interface Pair {
  a: PointDetail;
  b: PointDetail;
  catalog: Catalog;
  /** Also show what is equal. */
  all: boolean;
}

function Change({
  from,
  to,
  better,
}: {
  from: number | null;
  to: number | null;
  better?: Quantity["better"];
}) {
  // A share of something that is not above zero, such as a negative slack, would mislead.
  const percent = from !== null && from > 0 ? compare(overheadPercent, to, from) : null;
  if (percent === null) return null;
  const verdict =
    !better || percent === 0 ? "" : percent < 0 === (better === "lower") ? "better" : "worse";
  return (
    <Text
      span
      inherit
      c={verdict ? (verdict === "better" ? "teal" : "red") : undefined}
      style={{ whiteSpace: "nowrap" }}
    >
      {signed(percent, 1)}% {verdict}
    </Text>
  );
}

function Heading({ letter, point }: { letter: string; point: PointDetail }) {
  return (
    <Card py="sm" className="wrap-anywhere">
      <Group gap="xs">
        <Text fw={700}>{letter}</Text>
        <Anchor component={Link} to={`/points/${point.id}`} fw={600}>
          {titleOf(point)}
        </Anchor>
        <StatusBadge status={point.status} />
        <Flags point={toPoint(point)} />
      </Group>
      <Text size="xs" c="dimmed">
        Point {point.id} of {point.study_name}
      </Text>
    </Card>
  );
}

function Facts({ a, b, all }: Pair) {
  const [ofA, ofB] = [a, b].map(
    (point) => new Map([...factsOf(point), ...Object.entries(point.tools)]),
  );
  const names = distinct([...(ofA?.keys() ?? []), ...(ofB?.keys() ?? [])]);
  return (
    <Section title="Inputs and tools">
      <SimpleTable
        label="Inputs and tools"
        rows={names.filter((name) => all || ofA?.get(name) !== ofB?.get(name))}
        empty="They are the same."
        columns={{
          Input: (name) => name,
          A: (name) => ofA?.get(name) ?? "none",
          B: (name) => ofB?.get(name) ?? "none",
        }}
      />
    </Section>
  );
}

function Metrics({ catalog, all, ...pair }: Pair) {
  const [a, b] = [toPoint(pair.a), toPoint(pair.b)];
  const rows = Object.values(catalog.metrics)
    .map(metricColumn)
    .filter(({ value }) => value(a) !== value(b) || (all && value(a) !== null));
  return (
    <Section title="Metrics">
      <SimpleTable
        label="Metrics"
        rows={rows}
        empty="They are the same."
        right={["A", "B", "B against A"]}
        columns={{
          Metric: titleWithUnit,
          A: (column) => <Value column={column} point={a} />,
          B: (column) => <Value column={column} point={b} />,
          "B against A": ({ value, better }) => (
            <Change from={value(a)} to={value(b)} better={better} />
          ),
        }}
      />
    </Section>
  );
}

function Parts({ name, a, b, catalog, all }: Pair & { name: string }) {
  const [ofA, ofB] = [a.breakdowns[name], b.breakdowns[name]];
  const { metric, by } = breakdownOf(name);
  const described = catalog.metrics[metric];
  if (!ofA || !ofB || !described) return null;
  const title = `${titleWithUnit(metricColumn(described))} by ${by}`;
  const text = (value?: number) => (value === undefined ? "absent" : formatNumber(value));
  return (
    <Section title={title}>
      <SimpleTable
        label={title}
        rows={Object.keys({ ...ofA, ...ofB }).filter((part) => all || ofA[part] !== ofB[part])}
        empty="They are the same."
        right={["A", "B", "B against A"]}
        columns={{
          Part: (part) => part,
          A: (part) => text(ofA[part]),
          B: (part) => text(ofB[part]),
          "B against A": (part) => <Change from={ofA[part] ?? null} to={ofB[part] ?? null} />,
        }}
      />
    </Section>
  );
}

export function VersusPage() {
  const { id, other } = useParams();
  const [params, change] = useUrl();
  const queries = [usePoint(Number(id)), usePoint(Number(other)), useCatalog()] as const;
  const [{ data: a }, { data: b }, { data: catalog }] = queries;
  const error = queries.find((query) => query.error)?.error ?? null;
  if (!a || !b || !catalog)
    return error ? (
      <Problem title="Could not load the points" error={error} />
    ) : (
      <Loading what="the points" />
    );

  const pair = { a, b, catalog, all: params.has("all") };
  const warnings = mixingWarnings([toPoint(a), toPoint(b)]);
  if (a.workload !== b.workload || a.operation !== b.operation)
    warnings.push("These points do different work.");
  const actions = (
    <>
      <Switch
        label="Show what is equal too"
        checked={pair.all}
        onChange={() => change({ all: pair.all ? null : "1" })}
      />
      <Button
        variant="default"
        leftSection={<IconArrowsExchange size={16} />}
        component={Link}
        replace
        to={`/points/${other}/versus/${id}?${params}`}
      >
        Swap
      </Button>
    </>
  );
  return (
    <Page narrow title="Side by side" actions={actions}>
      {warnings.length > 0 && (
        <Alert color="yellow" icon={<IconAlertTriangle />} py="xs">
          {warnings.join(" ")}
        </Alert>
      )}
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
        <Heading letter="A" point={a} />
        <Heading letter="B" point={b} />
        <Stack gap="sm">
          <Facts {...pair} />
          <Metrics {...pair} />
        </Stack>
        <Stack gap="sm">
          {BREAKDOWNS.map((name) => (
            <Parts key={name} name={name} {...pair} />
          ))}
        </Stack>
      </SimpleGrid>
    </Page>
  );
}
