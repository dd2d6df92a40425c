/** The runs behind a point that stands for several: a device's calls, or a range of seeds. */
import { buildText } from "@/analysis/builds";
import { metricColumn, titleWithUnit } from "@/analysis/columns";
import { count, formatNumber } from "@/analysis/format";
import type { Catalog, Schemas } from "@/api/types";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";

const text = (value: number | undefined) => (value === undefined ? "–" : formatNumber(value));

const IDLE = { wfi: "sleeps in wfi", "clock-stopped": "has its clock stopped" };

export function Calls({ device: { calls, idle, battery } }: { device: Schemas["DeviceReport"] }) {
  const cell = battery ? `, on ${battery.mah} mAh at ${battery.volts} V` : "";
  return (
    <Section
      title="Calls"
      help={`The figures of one call each. Between them the core ${IDLE[idle]}${cell}.`}
    >
      <SimpleTable
        label="Calls"
        rows={calls}
        right={["Per second", "Cycles", "Time (µs)", "Energy (nJ)", "Memory (B)"]}
        columns={{
          Call: ({ algorithm, operation, workload }) => `${algorithm} ${operation}, ${workload}`,
          Firmware: (call) => `${call.implementation} ${buildText(call, call.compiler_flags)}`,
          "Per second": (call) => text(call.per_second),
          Cycles: ({ metrics }) => text(metrics.cycles),
          "Time (µs)": ({ metrics }) => text(metrics.time_us),
          "Energy (nJ)": ({ metrics }) => text(metrics.energy_nj),
          "Memory (B)": ({ metrics }) => text(metrics.memory_bytes),
        }}
      />
    </Section>
  );
}

export function OverSeeds({ found, catalog }: { found: Schemas["OverSeeds"]; catalog: Catalog }) {
  const rows = Object.entries(found.metrics).flatMap(([name, statistics]) => {
    const metric = catalog.metrics[name];
    const isShown = metric && (metric.headline || statistics.least < statistics.most);
    return isShown ? [{ title: titleWithUnit(metricColumn(metric)), ...statistics }] : [];
  });
  return (
    <Section
      title="Over the seeds"
      help={`${count(found.runs, "run")}, each checked. Elsewhere a metric is the mean, and memory the most.`}
    >
      <SimpleTable
        label="Over the seeds"
        rows={rows}
        right={["Mean", "Median", "Least", "Most"]}
        columns={{
          Metric: ({ title }) => title,
          Mean: ({ mean }) => text(mean),
          Median: ({ median }) => text(median),
          Least: ({ least }) => text(least),
          Most: ({ most }) => text(most),
        }}
      />
    </Section>
  );
}
