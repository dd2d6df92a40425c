/** A chart as plain data. The screen, the image files and pgfplots are all drawn from it. */

export interface Axis {
  title: string;
  log: boolean;
  format: (value: number) => string;
}

export interface Mark {
  /** The point behind the mark, if any. */
  id: number;
  /** For bars, the index of the category. */
  x: number;
  y: number;
  /** Lowest and highest `y` over repeated syntheses, or over seeds. */
  spread?: readonly [number, number] | null;
  spreadOfX?: readonly [number, number] | null;
  flagged?: boolean;
  /** Beside a mark whose colour and shape do not tell it from others. */
  label?: string;
}

interface Series {
  name: string;
  /** Picks its colour and shape; by default, its position does. */
  style?: number;
  marks: Mark[];
}

interface Common {
  title: string;
  /** What all that is drawn has in common. */
  context: string;
  /** What a reader must know: flags, spread, and what is not drawn. */
  notes: string[];
}

export interface BarFigure extends Common {
  kind: "bars";
  categories: string[];
  value: Axis;
  series: Series[];
  stacked: boolean;
  /** Where the baseline lies in a relative chart. */
  reference?: number;
  /** The values that the axis must span, where the figure is a part of a larger one. */
  reach?: number[];
}

export interface PlaneFigure extends Common {
  kind: "scatter" | "lines" | "trace";
  x: Axis;
  y: Axis;
  series: Series[];
  /** Pareto fronts, each in order of `x`. */
  fronts: Mark[][];
  /** In the legend, for what a search has found, which may not be the true front. */
  frontName?: string;
  /** A front is a staircase only when the objectives are the two axes. */
  staircase: "start" | "end" | null;
}

interface ParallelAxis {
  title: string;
  /** Set for an input; a line's value is then an index into it. */
  categories?: string[];
}

export interface ParallelFigure extends Common {
  kind: "parallel";
  axes: ParallelAxis[];
  series: {
    name: string;
    style?: number;
    lines: { id: number; values: number[]; flagged: boolean }[];
  }[];
}

export type Figure = BarFigure | PlaneFigure | ParallelFigure;

export const FLAG_MARK = "†";
export const ALL_POINTS = "All points";

/** Above this many marks, each series is drawn as one path, and told by its colour alone. */
export const CROWD = 400;

/** A style picks one of each by its remainder, so forty styles all differ. */
export const [COLOURS, SHAPES] = [8, 5];

export function styleWith(colour: number, shape: number): number {
  let style = colour;
  while (style % SHAPES !== shape % SHAPES) style += COLOURS;
  return style;
}

/** One of five hatchings, of which 0 is none. They tell bars apart in grey, and once colours run out. */
export function hatchOf(style: number, print: boolean): number {
  return (Math.floor(style / COLOURS) + (print ? style % 2 : 0)) % SHAPES;
}

export const hasLegend = ({ series }: Figure) => series.some(({ name }) => name !== ALL_POINTS);

export const headingOf = ({ title, context }: Figure) => (context ? `${title}: ${context}` : title);

export function idsOf(figure: Figure): Set<number> {
  const items = figure.series.map((series) => ("marks" in series ? series.marks : series.lines));
  return new Set(items.flat().map(({ id }) => id));
}

export function extent(values: Iterable<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** The top of each category's stack. */
export function stackTotals(figure: BarFigure): Mark[] {
  const totals = new Map<number, Mark>();
  for (const mark of figure.series.flatMap((series) => series.marks)) {
    totals.set(mark.x, { ...mark, y: mark.y + (totals.get(mark.x)?.y ?? 0) });
  }
  return [...totals.values()];
}

/** The lowest and highest value that a bar chart shows. */
export function reachOf(figure: BarFigure): number[] {
  const tops = figure.stacked ? stackTotals(figure) : figure.series.flatMap(({ marks }) => marks);
  const ends = tops.flatMap(({ y, spread }) => [y, ...(spread ?? [])]);
  return (
    figure.reach ?? extent(figure.reference === undefined ? ends : [...ends, figure.reference])
  );
}

export function isEmpty(figure: Figure): boolean {
  return figure.series.every(
    (series) => ("marks" in series ? series.marks : series.lines).length === 0,
  );
}

export function valueLabel(figure: BarFigure, mark: Mark): string {
  return figure.value.format(mark.y) + (mark.flagged ? FLAG_MARK : "");
}

/** The corners of the line that bounds what a front dominates; none when it has no such line. */
export function frontPath(figure: PlaneFigure, front: readonly Mark[]): [number, number][] {
  if (!figure.staircase) return [];
  return front.flatMap((mark, index): [number, number][] => {
    const before = front[index - 1];
    if (!before) return [[mark.x, mark.y]];
    return [figure.staircase === "end" ? [mark.x, before.y] : [before.x, mark.y], [mark.x, mark.y]];
  });
}

/** The two ends of each whisker. */
export function whiskersOf(marks: readonly Mark[]): { x: number; y: number }[][] {
  return marks.flatMap(({ x, y, spread, spreadOfX }) => [
    ...(spread ? [spread.map((end) => ({ x, y: end }))] : []),
    ...(spreadOfX ? [spreadOfX.map((end) => ({ x: end, y }))] : []),
  ]);
}

/** The nearest of 1, 2, 5, 10 and so on outside the values, so that every bar has a length. */
export function logRange(values: Iterable<number>): { min: number; max: number } {
  const [low, high] = extent(values);
  const around = (value: number) =>
    [0.5, 1, 2, 5, 10].map((step) => step * 10 ** Math.floor(Math.log10(value)));
  return {
    min: around(low).findLast((end) => end < low) ?? low,
    max: around(high).find((end) => end > high) ?? high,
  };
}
