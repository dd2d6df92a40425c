import { type Quantity, titleWithUnit } from "../columns";
import { paretoFront } from "../dominance";
import type { ParallelFigure, PlaneFigure } from "../figure";
import { count, formatNumber, naturalOrder } from "../format";
import { groupBy } from "../groups";
import { CONDITIONS, inputText, inputTitle, isProblem } from "../inputs";
import { keyer, telling, valuesOf, varying } from "../labels";
import type { Point } from "../point";
import { axisOf, markOf, MOST_SERIES, plottable, type Scene, seriesBy } from "./scene";

const MOST_LINES = 24;

/** Whatever else the colours show, an estimate never looks like a routed point. */
function colourKeys(scene: Scene, colour: string | null): string[] {
  const keys = colour ? [colour] : naturalColours(scene);
  const mixed = scene.keys.includes("method") && varying(scene.points, ["method"]).length > 0;
  return mixed && !keys.includes("method") ? [...keys, "method"] : keys;
}

function naturalColours({ points, keys }: Scene): string[] {
  const preferred = ["extensions", ...keys].filter((key) => keys.includes(key));
  const found = preferred.find((key) => {
    const values = valuesOf(points, key).length;
    return values > 1 && values <= MOST_SERIES;
  });
  return found ? [found] : [];
}

/** Points compete only when they do the same job on the same technology. */
export function rivals({ points, keys }: Pick<Scene, "points" | "keys">) {
  const shared = keys.filter((key) => isProblem(key) || CONDITIONS.includes(key));
  return { shared, groups: [...groupBy(points, keyer(shared)).values()] };
}

export interface ScatterChoice {
  x: Quantity;
  y: Quantity;
  logX: boolean;
  logY: boolean;
  objectives: readonly Quantity[];
  /** One front over all points, rather than one for each workload and technology. */
  oneFront: boolean;
  colour: string | null;
}

export function paretoScatter(scene: Scene, choice: ScatterChoice): PlaneFigure {
  const { x, y, objectives } = choice;
  const { drawn, notes } = plottable(scene.points, [
    [x, choice.logX],
    [y, choice.logY],
  ]);
  const mark = (point: Point) => markOf(point, x.value(point) ?? NaN, y.value(point) ?? NaN);
  const shown = drawn.length < scene.points.length ? new Set(drawn) : undefined;
  const groups = choice.oneFront ? [scene.points] : rivals(scene).groups;
  const fronts = groups
    .map((group) => paretoFront(group, objectives).filter((point) => shown?.has(point) ?? true))
    .map((front) => front.map(mark).sort((a, b) => a.x - b.x))
    .filter((front) => front.length > 0);
  const onAxes = objectives.length === 2 && objectives.includes(x) && objectives.includes(y);
  const over = objectives.map(({ title }) => title).join(", ");
  const apart = scene.keys.includes("method") ? ", technology and method" : " and technology";
  const each = fronts.length > 1 ? `, one for each workload${apart}` : "";
  return {
    kind: "scatter",
    title: `${y.title} against ${x.title}`,
    x: axisOf(x, choice.logX),
    y: axisOf(y, choice.logY),
    series: seriesBy(scene, drawn, colourKeys(scene, choice.colour)).map(
      ({ name, style, members }) => ({
        name,
        style,
        marks: members.map(mark),
      }),
    ),
    fronts,
    staircase: !onAxes ? null : x.better === "lower" ? "end" : "start",
    notes: [...(fronts.length ? [`Front over ${over}${each}.`] : []), ...notes],
  };
}

/** One line for each design, through its message lengths. */
export function lengthCurves(scene: Scene, y: Quantity, logX: boolean, logY: boolean): PlaneFigure {
  const length: Quantity = {
    ...y,
    title: "Message length",
    unit: "bytes",
    format: formatNumber,
    value: ({ inputs }) => (inputs.message_bytes ? Number(inputs.message_bytes) : null),
    why: () => "it takes no message",
  };
  const { drawn, notes } = plottable(scene.points, [
    [length, logX],
    [y, logY],
  ]);
  const rest = scene.keys.filter((key) => key !== "message_bytes" && key !== "workload");
  const lines = seriesBy(scene, drawn, telling(drawn, rest, ["message_bytes"]));
  if (lines.some(({ members }) => valuesOf(members, "ad_bytes").length > 1)) {
    notes.push("The associated data also changes along the lines.");
  }
  if (lines.length > MOST_LINES) {
    notes.push(`The first ${MOST_LINES} of ${count(lines.length, "line")}. Filter to see others.`);
  }
  return {
    kind: "lines",
    title: `${y.title} against message length`,
    x: axisOf(length, logX),
    y: axisOf(y, logY),
    series: lines.slice(0, MOST_LINES).map(({ name, style, members }) => ({
      name,
      style,
      marks: members
        .map((point) => markOf(point, length.value(point) ?? NaN, y.value(point) ?? NaN))
        .sort((a, b) => a.x - b.x),
    })),
    fronts: [],
    staircase: null,
    notes,
  };
}

function inputAxis(points: readonly Point[], key: string) {
  const values = valuesOf(points, key).sort(naturalOrder);
  const numeric = values.length > MOST_SERIES && values.every((value) => /^[\d.]+$/.test(value));
  const position = new Map(values.map((value, index) => [value, numeric ? Number(value) : index]));
  return {
    title: inputTitle(key),
    categories: numeric ? undefined : values.map((value) => inputText(key, value)),
    value: (point: Point) => position.get(point.inputs[key] ?? "") ?? null,
  };
}

export function parallelCoordinates(
  scene: Scene,
  inputs: readonly string[],
  quantities: readonly Quantity[],
  colour: string | null,
): ParallelFigure {
  const { drawn, notes } = plottable(
    scene.points,
    quantities.map((column) => [column, false]),
  );
  const axes = [
    ...inputs.map((key) => inputAxis(drawn, key)),
    ...quantities.map((column) => ({
      title: titleWithUnit(column),
      categories: undefined,
      value: column.value,
    })),
  ];
  return {
    kind: "parallel",
    title: "Parallel coordinates",
    axes: axes.map(({ title, categories }) => ({ title, categories })),
    series: seriesBy(scene, drawn, colourKeys(scene, colour)).map(({ name, style, members }) => ({
      name,
      style,
      lines: members.map((point) => ({
        id: point.id,
        values: axes.map((axis) => axis.value(point) ?? NaN),
        flagged: point.flags.length > 0,
      })),
    })),
    notes: notes.map((note) => note.replace(/^† Flagged/, "Dotted lines are flagged")),
  };
}
