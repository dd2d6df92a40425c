import { type Quantity, titleWithUnit } from "../columns";
import type { BarFigure } from "../figure";
import { count, formatNumber } from "../format";
import { groupBy } from "../groups";
import { type Input, labelOf } from "../inputs";
import { keyOf, shared, telling } from "../labels";
import type { Point } from "../point";
import {
  axisOf,
  baselineNotes,
  markOf,
  MOST_SERIES,
  plottable,
  type Scene,
  seriesBy,
} from "./scene";

const MOST_BARS = 120;

function firstBars(points: readonly Point[]): [readonly Point[], string[]] {
  if (points.length <= MOST_BARS) return [points, []];
  const all = count(points.length, "point");
  return [
    points.slice(0, MOST_BARS),
    [`The first ${MOST_BARS} of ${all}. Filter or sort to see others.`],
  ];
}

const describesJob = ({ role, layer }: Input) => role === "problem" || layer === "algorithm";

/** Every bar is one point: what the series does not tell apart, the category does. */
function categorise(scene: Scene, points: readonly Point[], series: readonly Input[]) {
  const told = telling(points, scene.varied, series);
  const named = told.length ? told : shared(points, scene.inputs.filter(describesJob));
  const seen = new Map<string, number>();
  const groups = groupBy(points, ({ inputs }) => {
    const cell = keyOf(inputs, [...told, ...series]);
    seen.set(cell, (seen.get(cell) ?? 0) + 1);
    return `${keyOf(inputs, told)}\n${seen.get(cell)}`;
  });
  const index = new Map<Point, number>();
  const categories = [...groups.values()].map((members, position) => {
    for (const point of members) index.set(point, position);
    return labelOf(members[0].inputs, named) || (told.length ? "default" : "All points");
  });
  return { categories, place: (point: Point) => index.get(point) ?? 0 };
}

/** The inputs to colour by that leave the fewest gaps, preferring all but the job. */
function naturalSeries(scene: Scene, points: readonly Point[]): Input[] {
  const told = telling(points, scene.varied);
  const rest = told.filter((input) => !describesJob(input));
  const fill = (candidate: Input[]) => {
    const series = groupBy(points, ({ inputs }) => keyOf(inputs, candidate)).size;
    if (series < 2 || series > MOST_SERIES) return 0;
    return points.length / (series * categorise(scene, points, candidate).categories.length);
  };
  const candidates = [rest, ...[...rest, ...told].map((input) => [input])];
  return candidates.find((candidate) => fill(candidate) >= 0.7) ?? [];
}

export function groupedBars(
  scene: Scene,
  column: Quantity,
  log: boolean,
  colour: Input | null,
): BarFigure {
  const { drawn, notes } = plottable(scene.points, [[column, log]]);
  const [points, cut] = firstBars(drawn);
  const coloured = colour ? [colour] : naturalSeries(scene, points);
  const { categories, place } = categorise(scene, points, coloured);
  const series = seriesBy(scene, points, coloured).map(({ name, style, members }) => ({
    name,
    style,
    marks: members.map((point) => ({
      ...markOf(point, place(point), column.value(point) ?? NaN),
      spread: column.spread(point),
    })),
  }));
  const whiskers = series.some(({ marks }) => marks.some((mark) => mark.spread));
  return {
    kind: "bars",
    title: titleWithUnit(column),
    categories,
    series,
    value: axisOf(column, log),
    stacked: false,
    reference: column.neutral,
    notes: [
      ...baselineNotes(points, [column]),
      ...(whiskers ? ["Whiskers span the noise of synthesis."] : []),
      ...notes,
      ...cut,
    ],
  };
}

export interface Stack {
  key: string;
  title: string;
  total: Quantity;
  /** Named parts that add up to the total. */
  parts: (point: Point) => Record<string, number>;
}

export function stackedBars(scene: Scene, { title, total, parts }: Stack): BarFigure {
  const split: Quantity = {
    ...total,
    value: (point) => (Object.keys(parts(point)).length ? total.value(point) : null),
    why: (point) => (total.value(point) === null ? total.why(point) : "it has no such breakdown"),
  };
  const { drawn, notes } = plottable(scene.points, [[split, false]]);
  const [points, cut] = firstBars(drawn);
  const { categories, place } = categorise(scene, points, []);
  const pieces = points.flatMap((point) =>
    Object.entries(parts(point)).map(([name, y]) => ({
      name,
      mark: markOf(point, place(point), y),
    })),
  );
  return {
    kind: "bars",
    title,
    categories,
    series: [...groupBy(pieces, ({ name }) => name)]
      .map(([name, found]) => ({ name, marks: found.map(({ mark }) => mark) }))
      .filter(({ marks }) => marks.some(({ y }) => y !== 0)),
    value: {
      ...axisOf(total, false),
      format: (value) => formatNumber(Number(value.toPrecision(12))),
    },
    stacked: true,
    notes: [...notes, ...cut],
  };
}
