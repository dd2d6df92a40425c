import { Anchor, Button, Grid, Group, Text } from "@mantine/core";
import { upperFirst, useDisclosure } from "@mantine/hooks";
import { IconChartDots, IconPhotoDown } from "@tabler/icons-react";
import { useMemo } from "react";
import { Link, useNavigate } from "react-router";
import { metricColumn, type Quantity, titleWithUnit, valueText } from "@/analysis/columns";
import { isEmpty } from "@/analysis/figure";
import { searchScatter } from "@/analysis/figures/search";
import { distinct } from "@/analysis/groups";
import { inputsOf, labelOf } from "@/analysis/inputs";
import { telling, unequal } from "@/analysis/labels";
import { hasValue, type Point } from "@/analysis/point";
import type { Search, SearchReport } from "@/api/search";
import type { Catalog, StudyDetail } from "@/api/types";
import { Flags } from "@/ui/badges";
import { fileStem } from "@/ui/download";
import { FigureExport } from "@/ui/figure/FigureExport";
import { FigureView } from "@/ui/figure/FigureView";
import { Section } from "@/ui/Page";
import { RouteButton } from "@/ui/RouteButton";
import { SimpleTable } from "@/ui/SimpleTable";
import { Empty } from "@/ui/states";
import { Value } from "@/ui/Value";
import { axesOf } from "@/analysis/searchAxes";

interface Props {
  study: StudyDetail;
  search: Search;
  report: SearchReport;
  points: readonly Point[];
  catalog: Catalog;
}

/** The front as it grows, and the designs on it. */
export function Findings({ study, search, report, points, catalog }: Props) {
  const navigate = useNavigate();
  const [exporting, exportDialog] = useDisclosure();
  const { figure, columns, nameOf } = useMemo(() => {
    const column = (name: string) =>
      catalog.metrics[name] ? [metricColumn(catalog.metrics[name])] : [];
    const axes = axesOf(search, Boolean(study.definition.scenario));
    const [x, y] = axes.flatMap(column) as [Quantity, Quantity];
    // A scout has only its cycles, and a layout is no part of the search.
    const measured = points.filter(
      (point) => !point.inputs.method && axes.every((name) => hasValue(point, name)),
    );
    const inputs = inputsOf(measured, catalog.inputs);
    const scene = { all: measured, points: measured, inputs, varied: unequal(measured, inputs) };
    const naming = telling(measured, scene.varied);
    return {
      figure: searchScatter(scene, x, y, search.objectives, report),
      columns: distinct([...search.objectives, ...Object.keys(search.limits)]).flatMap(column),
      nameOf: (point: Point) => labelOf(point.inputs, naming) || "default",
    };
  }, [points, catalog, search, report, study.definition.scenario]);

  const byId = new Map(points.map((point) => [point.id, point]));
  const best = report.found.flatMap((group) => group.points);
  const runnersUp = report.found.flatMap((group) => group.runners_up);
  const rows = report.found.flatMap(({ points: ids, runners_up, nearest }) =>
    (ids.length ? [...ids, ...runners_up] : [nearest ?? NaN]).flatMap((id) => byId.get(id) ?? []),
  );
  const describe = (id: number) => {
    const point = byId.get(id);
    return (
      point && {
        title: nameOf(point),
        rows: columns.map((each): [string, string] => [each.title, valueText(each, point)]),
        warnings: point.flags.map(({ message }) => message),
      }
    );
  };
  const design = (point: Point) => (
    <Group gap={6} wrap="nowrap" align="baseline">
      {!best.includes(point.id) && (
        <span>{runnersUp.includes(point.id) ? "Next:" : "None within the limits. Closest:"}</span>
      )}
      <Anchor
        component={Link}
        to={`/points/${point.id}`}
        inherit
        fw={best.includes(point.id) ? 600 : undefined}
      >
        #{point.id} {nameOf(point)}
      </Anchor>
      <Flags point={point} />
    </Group>
  );
  const figures = columns.map((column) => [
    titleWithUnit(column),
    (point: Point) => <Value column={column} point={point} />,
  ]);
  const actions = (
    <Group gap="xs">
      <RouteButton ids={best} label="Route the front" />
      <Button
        size="xs"
        variant="default"
        leftSection={<IconPhotoDown size={15} />}
        disabled={isEmpty(figure)}
        onClick={exportDialog.open}
      >
        Export figure
      </Button>
    </Group>
  );
  const help =
    report.verdict === "optimal"
      ? "Every design of the space was measured."
      : "Among the designs that were measured. A better one may exist.";
  return (
    <Section title={upperFirst(report.verdict)} help={help} actions={actions}>
      {isEmpty(figure) ? (
        <Empty
          icon={IconChartDots}
          title={report.ending ? "No result" : "Waiting for the first result"}
        >
          Only measured designs are shown.
        </Empty>
      ) : (
        <Grid gutter="lg">
          <Grid.Col span={{ base: 12, lg: 7 }}>
            <Text size="xs" c="dimmed" mb={4}>
              {figure.context}
            </Text>
            <FigureView
              figure={figure}
              describe={describe}
              onOpen={(id) => void navigate(`/points/${id}`)}
            />
          </Grid.Col>
          <Grid.Col span={{ base: 12, lg: 5 }}>
            <SimpleTable
              label={upperFirst(report.verdict)}
              rows={rows}
              empty="No design competes yet."
              right={columns.map(titleWithUnit)}
              columns={{ Design: design, ...Object.fromEntries(figures) }}
            />
          </Grid.Col>
        </Grid>
      )}
      {exporting && (
        <FigureExport
          figure={figure}
          name={`${fileStem(study.name)}-search`}
          onClose={exportDialog.close}
        />
      )}
    </Section>
  );
}
