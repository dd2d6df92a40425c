import { type Quantity, titleWithUnit } from "../columns";
import type { ParallelFigure, PlaneFigure } from "../figure";
import { count, formatNumber, naturalOrder } from "../format";
import { type Input, textOf, titlesOf } from "../inputs";
import { splitting, telling, unequal, valuesOf, varying } from "../labels";
import type { Point } from "../point";
import { frontOf, passedOverText, type Rivalry, rivals } from "../rivals";
import {
  axisOf,
  baselineNotes,
  markOf,
  MOST_SERIES,
  plottable,
  type Scene,
  seriesBy,
} from "./scene";

const MOST_LINES = 24;

/** Whatever else the colours show, an estimate never looks like a routed point. */
function coloured(scene: Scene, colour: Input | null): Input[] {
  const chosen = colour ? [colour] : naturalColours(scene);
  const method = scene.varied.filter((input) => input.name === "method" && !chosen.includes(input));
  return [...chosen, ...unequal(scene.points, method)];
}

function naturalColours({ points, varied }: Scene): Input[] {
  const candidates = varying(points, varied);
  const preferred = [...candidates.filter(({ ofExtensions }) => ofExtensions), ...candidates];
  const found = preferred.find((input) => valuesOf(points, input).length <= MOST_SERIES);
  return found ? [found] : [];
}

export interface ScatterChoice {
  x: Quantity;
  y: Quantity;
  logX: boolean;
  logY: boolean;
  objectives: readonly Quantity[];
  colour: Input | null;
}

function frontsOf({ points }: Scene, objectives: readonly Quantity[], rivalry: Rivalry) {
  if (objectives.length === 0) return { fronts: [], notes: [] };
  const { groups, apart } = rivals(points, rivalry, objectives);
  const fronts = groups.map((group) => frontOf(group, objectives));
  const passedOver = groups.flatMap((group) => group.passedOver);
  const across = varying(points, rivalry.across);

  let note = `Front over ${objectives.map(({ title }) => title).join(", ")}`;
  if (apart.length > 0) note += `, one for each ${titlesOf(apart)}`;
  if (across.length > 0) note += `, across every ${titlesOf(across)}`;
  if (passedOver.length > 0) note += `; ${passedOverText(passedOver)}`;
  return { fronts, notes: [`${note}.`] };
}

export function paretoScatter(scene: Scene, choice: ScatterChoice, rivalry: Rivalry): PlaneFigure {
  const { x, y, objectives } = choice;
  const { drawn, notes } = plottable(scene.points, [
    [x, choice.logX],
    [y, choice.logY],
  ]);
  const mark = (point: Point) => markOf(point, x.value(point) ?? NaN, y.value(point) ?? NaN);
  const shown = drawn.length < scene.points.length ? new Set(drawn) : undefined;
  const found = frontsOf(scene, objectives, rivalry);
  const fronts = found.fronts
    .map((front) => front.filter((point) => shown?.has(point) ?? true))
    .map((front) => front.map(mark).sort((a, b) => a.x - b.x))
    .filter((front) => front.length > 0);
  const onAxes = objectives.length === 2 && objectives.includes(x) && objectives.includes(y);
  const corner = x.better === "lower" ? "end" : "start";
  return {
    kind: "scatter",
    title: `${y.title} against ${x.title}`,
    x: axisOf(x, choice.logX),
    y: axisOf(y, choice.logY),
    series: seriesBy(scene, drawn, coloured(scene, choice.colour)).map(
      ({ name, style, members }) => ({
        name,
        style,
        marks: members.map(mark),
      }),
    ),
    fronts,
    staircase: onAxes ? corner : null,
    notes: [...found.notes, ...baselineNotes(drawn, [x, y, ...objectives]), ...notes],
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
  const named = (...names: string[]) => scene.varied.filter(({ name }) => names.includes(name));
  const [message, data] = [named("message_bytes"), named("ad_bytes")];
  const along = [...named("workload"), ...message, ...data];
  const told = telling(
    drawn,
    scene.varied.filter((input) => !along.includes(input)),
  );
  // Packets have associated data of their own, which would cut each line into single points.
  const lines = seriesBy(scene, drawn, [...told, ...splitting(drawn, data, [...told, ...message])]);
  if (lines.some(({ members }) => unequal(members, data).length > 0)) {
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
    notes: [...baselineNotes(drawn, [y]), ...notes],
  };
}

function inputAxis(points: readonly Point[], input: Input) {
  const values = valuesOf(points, input).sort(naturalOrder);
  const numeric = values.length > MOST_SERIES && values.every((value) => /^[\d.]+$/.test(value));
  const position = new Map(values.map((value, index) => [value, numeric ? Number(value) : index]));
  return {
    title: input.title,
    categories: numeric ? undefined : values.map((value) => textOf(input, { [input.name]: value })),
    value: (point: Point) => position.get(point.inputs[input.name] ?? "") ?? null,
  };
}

export function parallelCoordinates(
  scene: Scene,
  inputs: readonly Input[],
  quantities: readonly Quantity[],
  colour: Input | null,
): ParallelFigure {
  const { drawn, notes } = plottable(
    scene.points,
    quantities.map((column) => [column, false]),
  );
  const axes = [
    ...inputs.map((input) => inputAxis(drawn, input)),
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
    series: seriesBy(scene, drawn, coloured(scene, colour)).map(({ name, style, members }) => ({
      name,
      style,
      lines: members.map((point) => ({
        id: point.id,
        values: axes.map((axis) => axis.value(point) ?? NaN),
        flagged: point.flags.length > 0,
      })),
    })),
    notes: [
      ...baselineNotes(drawn, quantities),
      ...notes.map((note) => note.replace(/^† Flagged/, "Dotted lines are flagged")),
    ],
  };
}
