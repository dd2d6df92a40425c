import { Box, Button, Card, Flex, Group, SegmentedControl, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconChartBar, IconPhotoDown } from "@tabler/icons-react";
import { useMemo } from "react";
import { useNavigate } from "react-router";
import { baselineText } from "@/analysis/baselineNames";
import { valueText } from "@/analysis/columns";
import { type Figure, idsOf, isEmpty } from "@/analysis/figure";
import { formatNumber } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { mixingWarnings } from "@/analysis/mixing";
import { isPending, type Point } from "@/analysis/point";
import { fileStem } from "@/ui/download";
import { FigureExport } from "@/ui/figure/FigureExport";
import { FigureView } from "@/ui/figure/FigureView";
import type { Tip } from "@/ui/figure/pointer";
import { Empty } from "@/ui/states";
import { buildFigure, CHART_PARAMS, chartsFor, plotted, readChoice } from "./chartChoice";
import { ChartControls } from "./ChartControls";
import { RouteButton } from "@/ui/RouteButton";
import { selecting, toggled } from "./selection";
import type { Exploration } from "./useExploration";

const MOST_IN_TIP = 12;
const DRAG = {
  pareto: "Drag to select.",
  length: "Drag to select.",
  parallel: "Drag along an axis to select.",
  bars: "",
  stack: "",
  rate: "",
};

/** The page has these above the chart, and a file must carry them. */
function withWarnings(figure: Figure, points: readonly Point[]): Figure {
  const ids = idsOf(figure);
  const warnings = mixingWarnings(points.filter(({ id }) => ids.has(id)));
  return { ...figure, notes: [...figure.notes, ...warnings] };
}

export function ChartCard({ view, title }: { view: Exploration; title: string }) {
  const {
    params,
    change,
    quantities,
    baselines,
    rivalry,
    varied,
    naming,
    points,
    scene,
    selected,
  } = view;
  const navigate = useNavigate();
  const [exporting, exportDialog] = useDisclosure();
  const address = new URLSearchParams(
    [...params].filter(([key]) => CHART_PARAMS.includes(key)),
  ).toString();
  const choice = useMemo(
    () => readChoice(new URLSearchParams(address), { quantities, varied, naming, points }),
    [address, quantities, varied, naming, points],
  );
  const figure = useMemo(
    () => choice && buildFigure(choice, { scene, baselines, rivalry }),
    [choice, scene, baselines, rivalry],
  );
  if (!choice) return null;
  const drawable = figure && !isEmpty(figure) ? figure : undefined;
  const front = drawable && "fronts" in drawable ? drawable.fronts.flat().map(({ id }) => id) : [];

  const describe = (id: number, series: string): Tip | undefined => {
    const point = view.byId.get(id);
    if (!point) return undefined;
    const inTable = view.chosenColumns.filter((column) => column.kind !== "input");
    const columns = distinct([...plotted(choice), ...inTable])
      .filter((column) => column.value(point) !== null)
      .slice(0, MOST_IN_TIP);
    const rows = columns.map((column): [string, string] => [
      column.title,
      valueText(column, point),
    ]);
    if (view.comparable) rows.push(["Baseline", baselineText(baselines, point)]);
    const part = choice.chart === "stack" ? choice.stack?.parts(point)[series] : undefined;
    if (part !== undefined)
      rows.unshift([series, `${formatNumber(part)} ${choice.stack?.total.unit}`]);
    if (choice.chart === "rate") rows.unshift(["Figures", "at the scenario's own rate"]);
    if (point.inputs.study) rows.push(["Study", point.inputs.study]);
    return { title: view.name(point), rows, warnings: point.flags.map(({ message }) => message) };
  };

  return (
    <Card component="section" aria-label="Chart">
      <Group justify="space-between" mb="sm">
        <SegmentedControl
          size="sm"
          withItemsBorders={false}
          aria-label="Kind of chart"
          data={chartsFor(points).map(([value, label]) => ({ value, label }))}
          value={choice.chart}
          onChange={(chart) => change({ chart }, "push")}
        />
        <Text size="xs" c="dimmed" flex="1 1 12rem">
          {drawable?.context}
        </Text>
        <RouteButton ids={front} label="Route the front" />
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPhotoDown size={15} />}
          disabled={!drawable}
          onClick={exportDialog.open}
        >
          Export figure
        </Button>
      </Group>
      <Flex gap="lg" direction={{ base: "column", sm: "row" }}>
        <Box flex={1} miw={0} style={{ minHeight: 320 }}>
          {drawable ? (
            <FigureView
              figure={drawable}
              selected={selected}
              describe={describe}
              onOpen={(id) => void navigate(`/points/${id}`)}
              onToggle={(id) => change(toggled(selected, id))}
              onSelect={(ids) => change(selecting(ids))}
            />
          ) : (
            <Empty
              icon={IconChartBar}
              title={
                scene.points.some(isPending) ? "Waiting for the first result" : "Nothing to draw"
              }
            >
              {figure?.notes.join(" ") || "Choose other metrics, or loosen the filters."}
            </Empty>
          )}
        </Box>
        <Box w={{ base: "100%", sm: 220 }} flex="none">
          <ChartControls view={view} choice={choice} />
          <Text size="xs" c="dimmed" mt="sm">
            Click to open a point, Shift-click to select it. {DRAG[choice.chart]}
          </Text>
        </Box>
      </Flex>
      {exporting && drawable && (
        <FigureExport
          figure={withWarnings(drawable, scene.points)}
          name={`${fileStem(title)}-${choice.chart}`}
          onClose={exportDialog.close}
        />
      )}
    </Card>
  );
}
