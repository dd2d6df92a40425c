import type { Quantity } from "../columns";
import { COLOURS, CROWD, type PlaneFigure, SHAPES, styleWith } from "../figure";
import { distinct } from "../groups";
import { type Input, titlesOf } from "../inputs";
import { keyer, telling, varying } from "../labels";
import type { Point } from "../point";
import { frontOf, passedOverText, type Rivalry, rivals } from "../rivals";
import { axisOf, captionOf, markWithWhiskers, plottable, type Scene, whiskerNotes } from "./scene";
import { atMost, type Group, MOST_SERIES, seriesBy, usableColour } from "./series";

const MOST_NUMBERED = 120;
const MOST_LEGEND_CHARACTERS = 800;

export interface ScatterChoice {
  x: Quantity;
  y: Quantity;
  logX: boolean;
  logY: boolean;
  objectives: readonly Quantity[];
  colour: Input | null;
}

/** An estimate never looks like a routed point, nor one algorithm like another. */
const isVital = ({ name }: Input) => name === "method" || name === "algorithm";

function inOrderOfNeed(inputs: readonly Input[]): Input[] {
  const first = [inputs.filter(isVital), inputs.filter(({ ofExtensions }) => ofExtensions)];
  return distinct([...first.flat(), ...inputs.filter(({ role }) => role === "problem"), ...inputs]);
}

function hasLegend(scene: Scene, points: readonly Point[], inputs: readonly Input[]): boolean {
  // In a crowd, shapes are too small to tell.
  if (points.length > CROWD) return atMost(COLOURS, points, inputs);
  if (!atMost(MOST_SERIES, points, inputs)) return false;
  const names = seriesBy(scene, points, inputs).map(({ name }) => name);
  return names.join("").length <= MOST_LEGEND_CHARACTERS;
}

/** As many inputs as colour and shape can show. Hardware prefers colour, and all else shape. */
function channelsFor(
  scene: Scene,
  points: readonly Point[],
  told: readonly Input[],
  chosen: Input | null,
) {
  const colour = { inputs: chosen ? [chosen] : [], most: COLOURS };
  const shape = { inputs: [] as Input[], most: points.length > CROWD ? 1 : SHAPES };
  for (const input of inOrderOfNeed(told.filter((each) => each !== chosen))) {
    const preferred = input.layer === "hardware" ? [colour, shape] : [shape, colour];
    const channel = (chosen ? [shape] : preferred).find(({ inputs, most }) =>
      atMost(most, points, [...inputs, input]),
    );
    if (channel && hasLegend(scene, points, [...colour.inputs, ...shape.inputs, input])) {
      channel.inputs.push(input);
    }
  }
  return { colour: colour.inputs, shape: shape.inputs };
}

/** Numbers the combinations of `inputs`: over the whole study if it can, so that filters keep them. */
function numbering({ all }: Scene, points: readonly Point[], inputs: Input[], most: number) {
  const key = keyer(inputs);
  const order = distinct((atMost(most, all, inputs) ? all : points).map(key));
  return (point: Point) => order.indexOf(key(point));
}

/** The inputs that the legend tells, and those of them that colour and shape each stand for. */
function legendFor(scene: Scene, points: readonly Point[], told: Input[], chosen: Input | null) {
  const { colour, shape } = channelsFor(scene, points, told, chosen);
  const placed = [...colour, ...shape];
  const left = told.filter((input) => !placed.includes(input));
  if (!chosen && left.length > 0 && hasLegend(scene, points, told)) return { inputs: told };
  const vital = distinct([...(chosen ? [chosen] : []), ...told.filter(isVital)]);
  const mostStyles = points.length > CROWD ? COLOURS : COLOURS * SHAPES;
  if (left.some(isVital) && atMost(mostStyles, points, vital)) return { inputs: vital };
  const usesBoth = colour.length > 0 && shape.length > 0 && atMost(COLOURS, points, colour);
  return { inputs: placed, channels: usesBoth ? { colour, shape } : undefined };
}

function groupsOf(
  scene: Scene,
  points: readonly Point[],
  legend: ReturnType<typeof legendFor>,
): Group[] {
  const inOrder = scene.inputs.filter((input) => legend.inputs.includes(input));
  const groups = seriesBy(scene, points, inOrder);
  if (!legend.channels) return groups;
  const colourOf = numbering(scene, points, legend.channels.colour, COLOURS);
  const shapeOf = numbering(scene, points, legend.channels.shape, SHAPES);
  return groups.map((group) => {
    const [first] = group.members;
    return { ...group, style: styleWith(colourOf(first), shapeOf(first)) };
  });
}

/** `open` is what the legend does not tell. */
function alikeNotes(open: readonly Input[], hasTwins: boolean, numbered: boolean): string[] {
  if (open.length === 0 && !hasTwins) return [];
  const alike = open.length
    ? `The points also differ in ${titlesOf(open)}`
    : "Some points were measured more than once";
  return [
    `${alike}. ${numbered ? "Their numbers, where there is room, are those in the table." : "Filter to tell them apart."}`,
  ];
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
  const { drawn, gaps } = plottable(scene.points, [
    [x, choice.logX],
    [y, choice.logY],
  ]);
  const mark = (point: Point) => markWithWhiskers(point, x, y, drawn.length);
  const shown = drawn.length < scene.points.length ? new Set(drawn) : undefined;
  const found = frontsOf(scene, objectives, rivalry);
  const fronts = found.fronts
    .map((front) => front.filter((point) => shown?.has(point) ?? true))
    .map((front) => front.map(mark).sort((a, b) => a.x - b.x))
    .filter((front) => front.length > 0);
  const onAxes = objectives.length === 2 && objectives.includes(x) && objectives.includes(y);
  const corner = x.better === "lower" ? "end" : "start";

  const told = telling(drawn, scene.varied);
  const chosen = usableColour(drawn, choice.colour, drawn.length > CROWD ? COLOURS : MOST_SERIES);
  const legend = legendFor(scene, drawn, told, chosen.colour);
  const groups = groupsOf(scene, drawn, legend);
  const open = told.filter((input) => !legend.inputs.includes(input));
  const numbered = drawn.length <= MOST_NUMBERED;
  const { context, notes } = captionOf(scene, drawn, [x, y, ...objectives]);
  return {
    kind: "scatter",
    title: `${y.title} against ${x.title}`,
    context,
    x: axisOf(x, choice.logX),
    y: axisOf(y, choice.logY),
    series: groups.map(({ name, style, members }) => ({
      name,
      style,
      marks: members.map((point) =>
        numbered && (open.length > 0 || members.length > 1)
          ? { ...mark(point), label: `#${point.id}` }
          : mark(point),
      ),
    })),
    fronts,
    staircase: onAxes ? corner : null,
    notes: [
      ...found.notes,
      ...notes,
      ...(drawn.length > CROWD ? [] : whiskerNotes(drawn, drawn.map(mark))),
      ...chosen.notes,
      ...alikeNotes(open, groups.length < drawn.length, numbered),
      ...gaps,
    ],
  };
}
