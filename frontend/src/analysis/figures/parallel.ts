import { type Quantity, titleWithUnit } from "../columns";
import { COLOURS, type ParallelFigure } from "../figure";
import { naturalOrder } from "../format";
import { type Input, textOf, titlesOf } from "../inputs";
import { telling, valuesOf } from "../labels";
import type { Point } from "../point";
import { captionOf, plottable, type Scene } from "./scene";
import { atMost, seriesBy, usableColour } from "./series";

const MOST_LISTED_NUMBERS = 8;

function inputAxis(points: readonly Point[], input: Input) {
  const values = valuesOf(points, input).sort(naturalOrder);
  const numeric =
    values.length > MOST_LISTED_NUMBERS && values.every((value) => /^[\d.]+$/.test(value));
  const position = new Map(values.map((value, index) => [value, numeric ? Number(value) : index]));
  return {
    title: input.title,
    categories: numeric ? undefined : values.map((value) => textOf(input, { [input.name]: value })),
    value: (point: Point) => position.get(point.inputs[input.name] ?? "") ?? null,
  };
}

/** Lines have only their colour, since a dotted one is flagged. */
function naturalColours(points: readonly Point[], told: readonly Input[]): Input[] {
  const preferred = [...told.filter(({ ofExtensions }) => ofExtensions), ...told];
  return preferred.filter((input) => atMost(COLOURS, points, [input])).slice(0, 1);
}

export function parallelCoordinates(
  scene: Scene,
  inputs: readonly Input[],
  quantities: readonly Quantity[],
  colour: Input | null,
): ParallelFigure {
  const { drawn, gaps } = plottable(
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
  const told = telling(drawn, scene.varied);
  const chosen = usableColour(drawn, colour, COLOURS);
  const coloured = chosen.colour ? [chosen.colour] : naturalColours(drawn, told);
  const unseen = told.filter((input) => !inputs.includes(input) && !coloured.includes(input));
  const { context, notes } = captionOf(scene, drawn, quantities, {
    flagged: "Dotted lines are flagged",
  });
  if (unseen.length > 0) notes.push(`The lines also differ in ${titlesOf(unseen)}.`);
  return {
    kind: "parallel",
    title: "Parallel coordinates",
    context,
    axes: axes.map(({ title, categories }) => ({ title, categories })),
    series: seriesBy(scene, drawn, coloured).map(({ name, style, members }) => ({
      name,
      style,
      lines: members.map((point) => ({
        id: point.id,
        values: axes.map((axis) => axis.value(point) ?? NaN),
        flagged: point.flags.length > 0,
      })),
    })),
    notes: [...notes, ...chosen.notes, ...gaps],
  };
}
