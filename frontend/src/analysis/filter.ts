import type { Column } from "./columns";
import { naturalOrder } from "./format";
import { distinct } from "./groups";
import { type Input, textOf } from "./inputs";
import type { Point } from "./point";

export interface Facet {
  key: string;
  title: string;
  values: (point: Point) => string[];
}

const flagTitles = ({ flags }: Point) => flags.map(({ title }) => title);

/** What points can be filtered by: these inputs, their status, and their flags. */
export function facetsOf(inputs: readonly Input[]): Facet[] {
  return [
    ...inputs.map((input) => ({
      key: input.name,
      title: input.title,
      values: (point: Point) => [textOf(input, point.inputs)],
    })),
    { key: "status", title: "Status", values: (point) => [point.status] },
    {
      key: "flags",
      title: "Flags",
      values: (point) => (point.flags.length ? flagTitles(point) : ["none"]),
    },
  ];
}

const haystacks = new WeakMap<Point, string>();

function haystack(point: Point): string {
  let text = haystacks.get(point);
  if (text === undefined) {
    const words = [...Object.values(point.inputs), point.status, ...flagTitles(point)];
    text = words.join(" ").toLowerCase();
    haystacks.set(point, text);
  }
  return text;
}

/** Points with every word of `search`, and with one of the chosen values of every facet. */
export function filterPoints(
  points: readonly Point[],
  search: string,
  facets: ReadonlyMap<Facet, readonly string[]>,
): Point[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = [...facets].map(([facet, values]) => ({ facet, values: new Set(values) }));
  return points.filter(
    (point) =>
      chosen.every(({ facet, values }) => facet.values(point).some((value) => values.has(value))) &&
      words.every((word) => haystack(point).includes(word)),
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
