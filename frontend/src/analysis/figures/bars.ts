import { type Quantity, titleWithUnit } from "../columns";
import { type BarFigure, COLOURS } from "../figure";
import { count, formatNumber } from "../format";
import { groupBy } from "../groups";
import type { Input } from "../inputs";
import { keyer, shared, telling } from "../labels";
import type { Point } from "../point";
import { axisOf, captionOf, markOf, plottable, type Scene, whiskerNotes } from "./scene";
import { MOST_SERIES, namedApart, nameOf, seriesBy, usableColour, withoutTwins } from "./series";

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
  const groups = [...groupBy(points, keyer(told)).values()]
    .flatMap((members) => withoutTwins(members, series))
    .map((members) => ({ name: nameOf(members[0], named), members }));
  const index = new Map(groups.flatMap(({ members }, x) => members.map((point) => [point, x])));
  const categories = namedApart(groups).map(({ name }) => name);
  return { categories, place: (point: Point) => index.get(point) ?? 0 };
}

/** The inputs to colour by that leave the fewest gaps, preferring all but the job. */
function naturalSeries(scene: Scene, points: readonly Point[]): Input[] {
  const told = telling(points, scene.varied);
  const rest = told.filter((input) => !describesJob(input));
  const fill = (candidate: Input[]) => {
    const series = groupBy(points, keyer(candidate)).size;
    if (series < 2 || series > COLOURS) return 0;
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
  const { drawn, gaps } = plottable(scene.points, [[column, log]]);
  const [points, cut] = firstBars(drawn);
  const chosen = usableColour(points, colour, MOST_SERIES);
  const coloured = chosen.colour ? [chosen.colour] : naturalSeries(scene, points);
  const { categories, place } = categorise(scene, points, coloured);
  const series = seriesBy(scene, points, coloured).map(({ name, style, members }) => ({
    name,
    style,
    marks: members.map((point) => ({
      ...markOf(point, place(point), column.value(point) ?? NaN),
      spread: column.spread(point),
    })),
  }));
  const { context, notes } = captionOf(scene, points, [column]);
  notes.push(
    ...whiskerNotes(
      points,
      series.flatMap(({ marks }) => marks),
    ),
  );
  return {
    kind: "bars",
    title: titleWithUnit(column),
    context,
    categories,
    series,
    value: axisOf(column, log),
    stacked: false,
    reference: column.neutral,
    notes: [...notes, ...chosen.notes, ...gaps, ...cut],
  };
}

export interface Stack {
  key: string;
  title: string;
  total: Quantity;
  /** Named parts that add up to the total. */
  parts: (point: Point) => Record<string, number>;
}

/** Each part's amount in each point. Beyond what a legend can hold, the smallest are summed. */
function layersOf(points: readonly Point[], parts: Stack["parts"]) {
  const pieces = points.flatMap((point) =>
    Object.entries(parts(point)).map(([name, amount]) => ({ point, name, amount })),
  );
  const sum = (found: typeof pieces) => found.reduce((total, { amount }) => total + amount, 0);
  const largest = [...groupBy(pieces, ({ name }) => name)]
    .filter(([, found]) => found.some(({ amount }) => amount !== 0))
    .sort((a, b) => sum(b[1]) - sum(a[1]))
    .map(([name]) => name);
  const small = new Set(largest.length > MOST_SERIES ? largest.slice(MOST_SERIES - 1) : []);
  const layers = groupBy(
    pieces.filter(({ name }) => largest.includes(name)),
    ({ name }) => (small.has(name) ? `${small.size} smaller parts` : name),
  );
  return [...layers].map(([name, found]) => ({
    name,
    amounts: [...groupBy(found, ({ point }) => point)].map(
      ([point, own]) => [point, sum(own)] as const,
    ),
  }));
}

export function stackedBars(scene: Scene, { title, total, parts }: Stack): BarFigure {
  const split: Quantity = {
    ...total,
    value: (point) => (Object.keys(parts(point)).length ? total.value(point) : null),
    why: (point) => (total.value(point) === null ? total.why(point) : "it has no such breakdown"),
  };
  const { drawn, gaps } = plottable(scene.points, [[split, false]]);
  const [points, cut] = firstBars(drawn);
  const { categories, place } = categorise(scene, points, []);
  const { context, notes } = captionOf(scene, points, [total]);
  return {
    kind: "bars",
    title,
    context,
    categories,
    series: layersOf(points, parts).map(({ name, amounts }) => ({
      name,
      marks: amounts.map(([point, y]) => markOf(point, place(point), y)),
    })),
    value: {
      ...axisOf(total, false),
      format: (value) => formatNumber(Number(value.toPrecision(12))),
    },
    stacked: true,
    notes: [...notes, ...gaps, ...cut],
  };
}
