/** The critical path and the power trace: of the layout if there is one, and else of the netlist. */
import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPhotoDown } from "@tabler/icons-react";
import { useMemo } from "react";
import type { PlaneFigure } from "@/analysis/figure";
import { flagNotes } from "@/analysis/figures/scene";
import { count, fixed, formatNumber } from "@/analysis/format";
import { inputsOf } from "@/analysis/inputs";
import { sharedText } from "@/analysis/labels";
import { toPoint } from "@/analysis/point";
import type { Catalog, PointDetail } from "@/api/types";
import { FigureExport } from "@/ui/figure/FigureExport";
import { FigureView } from "@/ui/figure/FigureView";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { resultOf } from "./results";

export function CriticalPath({ point }: { point: PointDetail }) {
  const routed = point.method === "routed";
  const path = (routed ? resultOf(point, "signoff")?.timing : resultOf(point, "timing"))
    ?.critical_path;
  if (!path) return null;
  const stages = path.map((stage, index) => ({
    ...stage,
    delay: stage.arrival_ns - (path[index - 1]?.arrival_ns ?? 0),
  }));
  const which = point.repeats > 1 ? " of the first synthesis" : "";
  const how = routed
    ? " of the layout, with its wires and clock tree"
    : `${which}, with an ideal clock`;
  return (
    <Section title="Critical path" help={`The path that sets Fmax${how}.`}>
      <div
        tabIndex={0}
        role="region"
        aria-label="Stages"
        style={{ maxHeight: 520, overflow: "auto" }}
      >
        <SimpleTable
          label="Critical path"
          rows={stages}
          right={["Delay (ns)", "Arrival (ns)"]}
          columns={{
            Pin: ({ pin }) => <span className="wrap-anywhere">{pin}</span>,
            Cell: ({ cell }) => cell ?? "port",
            Block: ({ block }) => block,
            "Delay (ns)": ({ delay }) => fixed(delay, 3),
            "Arrival (ns)": ({ arrival_ns }) => fixed(arrival_ns, 3),
          }}
        />
      </div>
    </Section>
  );
}

function traceFigure(point: PointDetail, catalog: Catalog): PlaneFigure | undefined {
  const trace = resultOf(point, point.method === "routed" ? "routed-energy" : "energy")?.trace;
  if (!trace) return undefined;
  const line = (name: string, values: number[] = []) => ({
    name,
    marks: values.map((y, bin) => ({ id: bin, x: bin * trace.bin_cycles, y })),
  });
  const described = toPoint(point, catalog.inputs);
  const lines = [line("Core power", trace.power_mw), line("Of that, glitches", trace.glitch_mw)];
  return {
    kind: "trace",
    title: "Core power through the call",
    context: sharedText([described], inputsOf([described], catalog.inputs)),
    x: { title: "Cycle", log: false, format: formatNumber },
    y: { title: "Core power (mW)", log: false, format: formatNumber },
    series: lines.filter(({ marks }) => marks.length > 0),
    fronts: [],
    staircase: null,
    notes: [
      `Each value is the mean of ${count(trace.bin_cycles, "cycle")} at ${point.clock_mhz} MHz.`,
      ...(point.delays === "zero" ? ["Glitches are not counted."] : []),
      ...(point.metrics.energy_error_nj ? ["Glitches are from a sample of the cycles."] : []),
      ...(point.repeats > 1 && point.method !== "routed" ? ["It is of the first synthesis."] : []),
      ...flagNotes([described]),
    ],
  };
}

export function PowerTrace({ point, catalog }: { point: PointDetail; catalog: Catalog }) {
  const figure = useMemo(() => traceFigure(point, catalog), [point, catalog]);
  const [exporting, dialog] = useDisclosure();
  if (!figure) return null;
  const describe = (bin: number) => {
    const mark = figure.series[0]?.marks[bin];
    const rows: [string, string][] = figure.series.map(({ name, marks }) => [
      name,
      `${formatNumber(marks[bin]?.y ?? NaN)} mW`,
    ]);
    return mark && { title: `From cycle ${fixed(mark.x, 0)}`, rows, warnings: [] };
  };
  const button = (
    <Button
      size="xs"
      variant="default"
      leftSection={<IconPhotoDown size={15} />}
      onClick={dialog.open}
    >
      Export figure
    </Button>
  );
  return (
    <Section title="Power trace" actions={button}>
      <FigureView figure={figure} describe={describe} />
      {exporting && (
        <FigureExport figure={figure} name={`point-${point.id}-power`} onClose={dialog.close} />
      )}
    </Section>
  );
}
