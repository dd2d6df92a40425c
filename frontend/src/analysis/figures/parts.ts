/** A figure that is too tall for a page, in parts. */
import { type BarFigure, type Figure, reachOf } from "../figure";

/** Whatever its notes take, a part gets this much of the page for what it draws. */
const LEAST_SHARE = 0.3;

function barsBetween(figure: BarFigure, from: number, to: number): BarFigure {
  return {
    ...figure,
    reach: reachOf(figure),
    categories: figure.categories.slice(from, to),
    series: figure.series.map((series) => ({
      ...series,
      marks: series.marks
        .filter(({ x }) => from <= x && x < to)
        .map((mark) => ({ ...mark, x: mark.x - from })),
    })),
  };
}

/** Bars are dealt out by category, on one scale, and lines by series. Other figures stay whole. */
function dealt(figure: Figure, parts: number): Figure[] {
  const total = sizeOf(figure);
  return Array.from({ length: parts }, (_, part): Figure => {
    const [from, to] = [Math.ceil((part * total) / parts), Math.ceil(((part + 1) * total) / parts)];
    const title = `${figure.title}, part ${part + 1} of ${parts}`;
    if (figure.kind === "bars") return { ...barsBetween(figure, from, to), title };
    return figure.kind === "lines"
      ? { ...figure, title, series: figure.series.slice(from, to) }
      : figure;
  });
}

function sizeOf(figure: Figure): number {
  if (figure.kind === "bars") return figure.categories.length;
  return figure.kind === "lines" ? figure.series.length : 1;
}

export function partsOf(figure: Figure, heightOf: (figure: Figure) => number, page: number) {
  const size = sizeOf(figure);
  if (size <= 1 || heightOf(figure) <= page) return [figure];
  const smallest = dealt(figure, size);
  const tallest = Math.max(...smallest.map(heightOf));
  const limit = tallest > page ? tallest + LEAST_SHARE * page : page;
  for (let count = 2; count < size; count++) {
    const parts = dealt(figure, count);
    if (parts.every((part) => heightOf(part) <= limit)) return parts;
  }
  return smallest;
}
