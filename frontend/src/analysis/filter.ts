import type { Column } from "./columns";
import { naturalOrder } from "./format";
import { distinct } from "./groups";
import { inputText } from "./inputs";
import { flagTitle, type Point } from "./point";

/** The values that a facet offers for a point: any input, its status, or its flags. */
export function facetValues(point: Point, key: string): string[] {
  if (key === "status") return [point.status];
  if (key === "flags") return point.flags.length ? point.flags.map(flagTitle) : ["none"];
  return [inputText(key, point.inputs[key] ?? "")];
}

const haystacks = new WeakMap<Point, string>();

function haystack(point: Point): string {
  let text = haystacks.get(point);
  if (text === undefined) {
    const words = [...Object.values(point.inputs), point.status, ...point.flags.map(flagTitle)];
    text = words.join(" ").toLowerCase();
    haystacks.set(point, text);
  }
  return text;
}

/** Points with every word of `search`, and with one of the chosen values of every facet. */
export function filterPoints(
  points: readonly Point[],
  search: string,
  facets: ReadonlyMap<string, readonly string[]>,
): Point[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = [...facets].map(([key, values]) => ({ key, values: new Set(values) }));
  return points.filter(
    (point) =>
      chosen.every(({ key, values }) =>
        facetValues(point, key).some((value) => values.has(value)),
      ) && words.every((word) => haystack(point).includes(word)),
  );
}

/** Missing values go last in either direction. */
export function sortPoints(points: readonly Point[], column: Column, descending: boolean): Point[] {
  let rank: (point: Point) => number | null;
  if (column.kind === "input") {
    const texts = distinct(points.map(column.text)).sort(naturalOrder);
    const order = new Map(texts.map((text, index) => [text, index]));
    rank = (point) => order.get(column.text(point)) ?? null;
  } else rank = column.value;
  const known: { point: Point; key: number }[] = [];
  const missing: Point[] = [];
  for (const point of points) {
    const key = rank(point);
    if (key === null) missing.push(point);
    else known.push({ point, key: descending ? -key : key });
  }
  return known
    .sort((a, b) => a.key - b.key)
    .map(({ point }) => point)
    .concat(missing);
}
