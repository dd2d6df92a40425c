import { Button, Grid, Group, Stack } from "@mantine/core";
import { IconDownload, IconRoute } from "@tabler/icons-react";
import { metricColumn, titleWithUnit } from "@/analysis/columns";
import { formatNumber, humanise, signed } from "@/analysis/format";
import { toPoint, whyMissing } from "@/analysis/point";
import { compare, COMPARISONS } from "@/analysis/ratios";
import { artifactUrl } from "@/api/steps";
import type { Catalog, PointDetail, PointStep } from "@/api/types";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { Empty } from "@/ui/states";
import { Value } from "@/ui/Value";
import { LayoutPicture } from "./LayoutPicture";
import { resultOf, stepOf, type Trial } from "./results";

interface Props {
  point: PointDetail;
  catalog: Catalog;
}

// prettier-ignore
const COMPARED = ["area_um2", "area_kge", "cells", "fmax_mhz", "slack_ns", "power_mw", "energy_core_nj", "energy_nj"];
const FILES = {
  DEF: "layout.def.gz",
  Netlist: "netlist.v",
  SPEF: "layout.spef.gz",
  SDC: "layout.sdc",
};
const WIRES: Record<string, string> = {
  "globally routed":
    "Routed here means globally: the wires are estimated from their routes through tiles.",
  routed: "The wires were routed in detail, and extracted.",
};

function Comparison({ point, catalog }: Props) {
  const rows = COMPARED.flatMap((name) => {
    const [metric, estimate, routed] = [
      catalog.metrics[name],
      point.estimates[name],
      point.metrics[name],
    ];
    if (!metric || estimate === undefined || typeof routed !== "number") return [];
    const change = name === "slack_ns" ? null : compare(COMPARISONS.overhead, routed, estimate);
    return { title: titleWithUnit(metricColumn(metric)), estimate, routed, change };
  });
  return (
    <Section
      title="Estimate beside routed"
      help={WIRES[toPoint(point, catalog.inputs).inputs.method ?? ""]}
    >
      <SimpleTable
        label="Estimate beside routed"
        rows={rows}
        right={["Estimate", "Routed", "Change"]}
        columns={{
          Metric: ({ title }) => title,
          Estimate: ({ estimate }) => formatNumber(estimate),
          Routed: ({ routed }) => <b>{formatNumber(routed)}</b>,
          Change: ({ change }) => change !== null && `${signed(100 * change, 1)}%`,
        }}
      />
    </Section>
  );
}

function Figures({ point: detail, catalog }: Props) {
  const point = toPoint(detail, catalog.inputs);
  const metrics = Object.values(catalog.metrics).filter(
    ({ name, measure }) =>
      measure === "layout" && (name !== "closed_mhz" || stepOf(detail, "fmax_search")),
  );
  return (
    <Section title="Die, wires and clock tree">
      <SimpleTable
        label="Die, wires and clock tree"
        rows={metrics.map(metricColumn)}
        right={["Value"]}
        columns={{
          Metric: (column) => <span title={column.help}>{column.title}</span>,
          Value: (column) => <Value column={column} point={point} />,
          Unit: ({ unit }) => unit,
        }}
      />
    </Section>
  );
}

function Downloads({ step }: { step: PointStep }) {
  return (
    <Group gap="xs">
      {Object.entries(FILES).map(([label, name]) => (
        <Button
          key={name}
          component="a"
          href={artifactUrl(step.key, name)}
          download
          size="xs"
          variant="default"
          leftSection={<IconDownload size={15} />}
        >
          {label}
        </Button>
      ))}
    </Group>
  );
}

function Search({ trials }: { trials: Trial[] }) {
  const shown = (value: number | null) => value !== null && formatNumber(value);
  return (
    <Section
      title="Fmax search"
      help="The same netlist, placed and globally routed for each clock in turn."
    >
      <SimpleTable
        label="Fmax search"
        rows={trials}
        right={["Clock (MHz)", "Reached (MHz)", "Area (µm²)"]}
        columns={{
          "Clock (MHz)": ({ clock_mhz }) => formatNumber(clock_mhz),
          "Reached (MHz)": ({ fmax_mhz }) => shown(fmax_mhz),
          "Area (µm²)": ({ area_um2 }) => shown(area_um2),
          Outcome: ({ cause }) => (cause ? humanise(cause) : <b>Closed</b>),
        }}
      />
    </Section>
  );
}

export function LayoutTab(props: Props) {
  const { point, catalog } = props;
  const signoff = stepOf(point, "signoff");
  const trials = resultOf(point, "fmax_search")?.trials;
  return (
    <Stack gap="sm">
      {point.method === "routed" && signoff ? (
        <Grid gutter="sm">
          <Grid.Col span={{ base: 12, md: 7 }}>
            {signoff.pruned ? (
              <Empty icon={IconRoute} title="The cache has dropped the layout's files">
                Build them again under Logs and files.
              </Empty>
            ) : (
              <Stack gap="sm">
                <LayoutPicture stepKey={signoff.key} name={`point-${point.id}-layout`} />
                <Downloads step={signoff} />
              </Stack>
            )}
          </Grid.Col>
          <Grid.Col span={{ base: 12, md: 5 }}>
            <Stack gap="sm">
              <Comparison {...props} />
              <Figures {...props} />
            </Stack>
          </Grid.Col>
        </Grid>
      ) : (
        <Empty icon={IconRoute} title="No layout">
          Reason: {whyMissing(toPoint(point, catalog.inputs), "die_area_um2")}.
        </Empty>
      )}
      {trials && <Search trials={trials} />}
    </Stack>
  );
}
