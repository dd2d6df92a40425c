import { Alert, Anchor, Button, Card, Group, SimpleGrid, Stack, Switch, Text } from "@mantine/core";
import { IconAlertTriangle, IconArrowsExchange } from "@tabler/icons-react";
import { Link, useParams } from "react-router";
import { contrastText } from "@/analysis/baselineNames";
import { metricColumn, type Quantity, titleWithUnit } from "@/analysis/columns";
import { breakdownOf } from "@/analysis/figures/stacks";
import { formatNumber, signed } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { differing, type Input, inputsOf, isSetting, titlesOf } from "@/analysis/inputs";
import { mixingWarnings } from "@/analysis/mixing";
import { type Point, toPoint } from "@/analysis/point";
import { compare, COMPARISONS, crossed } from "@/analysis/ratios";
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
  points: [Point, Point];
  inputs: Input[];
  catalog: Catalog;
  /** Also show what is equal. */
  all: boolean;
}

interface ChangeProps {
  from: number | null;
  to: number | null;
  /** The input that the comparison may not cross, if it would. */
  barrier: string | undefined;
  better?: Quantity["better"];
}

function verdictOf(change: number, better: ChangeProps["better"]) {
  if (!better || change === 0) return { word: "", colour: undefined };
  const direction = change < 0 ? "lower" : "higher";
  return direction === better
    ? { word: "better", colour: "teal" }
    : { word: "worse", colour: "red" };
}

function Change({ from, to, barrier, better }: ChangeProps) {
  // A share of something that is not above zero, such as a negative slack, would mislead.
  const change = from !== null && from > 0 ? compare(COMPARISONS.overhead, to, from) : null;
  if (change === null) return null;
  if (barrier) {
    return (
      <Text span inherit c="dimmed">
        another {barrier}
      </Text>
    );
  }
  const { word, colour } = verdictOf(change, better);
  return (
    <Text span inherit c={colour} style={{ whiteSpace: "nowrap" }}>
      {signed(100 * change, 1)}% {word}
    </Text>
  );
}

function Heading({
  letter,
  point,
  catalog,
}: {
  letter: string;
  point: PointDetail;
  catalog: Catalog;
}) {
  return (
    <Card py="sm" className="wrap-anywhere">
      <Group gap="xs">
        <Text fw={700}>{letter}</Text>
        <Anchor component={Link} to={`/points/${point.id}`} fw={600}>
          {titleOf(point)}
        </Anchor>
        <StatusBadge status={point.status} />
        <Flags point={toPoint(point, catalog.inputs)} />
      </Group>
      <Text size="xs" c="dimmed">
        Point {point.id} of {point.study_name}
      </Text>
    </Card>
  );
}

function Facts({ a, b, inputs, catalog, all }: Pair) {
  const [ofA, ofB] = [a, b].map(
    (point) => new Map([...factsOf(point, inputs, catalog), ...Object.entries(point.tools)]),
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

function Metrics({ points: [a, b], inputs, catalog, all }: Pair) {
  const rows = Object.values(catalog.metrics)
    .map(metricColumn)
    .filter(({ value }) => value(a) !== value(b) || (all && value(a) !== null));
  return (
    <Section title="Metrics" help={`The baseline is A, ${contrastText(inputs, b, a)}.`}>
      <SimpleTable
        label="Metrics"
        rows={rows}
        empty="They are the same."
        right={["A", "B", "B against A"]}
        columns={{
          Metric: titleWithUnit,
          A: (column) => <Value column={column} point={a} />,
          B: (column) => <Value column={column} point={b} />,
          "B against A": ({ value, better, measure }) => (
            <Change
              from={value(a)}
              to={value(b)}
              barrier={crossed(measure, a, b)}
              better={better}
            />
          ),
        }}
      />
    </Section>
  );
}

function Parts({ name, a, b, points, catalog, all }: Pair & { name: string }) {
  const [ofA, ofB] = [a.breakdowns[name], b.breakdowns[name]];
  const { metric, by } = breakdownOf(name);
  const described = catalog.metrics[metric];
  if (!ofA || !ofB || !described) return null;
  const title = `${titleWithUnit(metricColumn(described))} by ${by}`;
  const barrier = crossed(described.measure, ...points);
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
          "B against A": (part) => (
            <Change from={ofA[part] ?? null} to={ofB[part] ?? null} barrier={barrier} />
          ),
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

  const points: Pair["points"] = [toPoint(a, catalog.inputs), toPoint(b, catalog.inputs)];
  const inputs = inputsOf(points, catalog.inputs);
  const pair = { a, b, points, inputs, catalog, all: params.has("all") };
  const warnings = mixingWarnings(points);
  const settings = differing(inputs, points[0].inputs, points[1].inputs).filter(isSetting);
  if (settings.length > 0) {
    warnings.unshift(`These points differ in more than their design: ${titlesOf(settings)}.`);
  }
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
        <Heading letter="A" point={a} catalog={catalog} />
        <Heading letter="B" point={b} catalog={catalog} />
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
