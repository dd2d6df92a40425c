import type { Column } from "./columns";
import { naturalOrder } from "./format";
import { distinct } from "./groups";
import { type Input, phraseOf, textOf } from "./inputs";
import type { Point } from "./point";

export interface Facet {
  key: string;
  title: string;
  /** As the address holds them. */
  values: (point: Point) => string[];
  text: (value: string) => string;
}

const flagTitles = ({ flags }: Point) => flags.map(({ title }) => title);

/** What points can be filtered by: these inputs, their status, and their flags. */
export function facetsOf(inputs: readonly Input[]): Facet[] {
  return [
    ...inputs.map((input) => ({
      key: input.name,
      title: input.title,
      values: (point: Point) => [point.inputs[input.name] || input.none],
      text: (value: string) => textOf(input, { [input.name]: value }),
    })),
    { key: "status", title: "Status", values: (point) => [point.status], text: String },
    {
      key: "flags",
      title: "Flags",
      values: (point) => (point.flags.length ? flagTitles(point) : ["none"]),
      text: String,
    },
  ];
}

/** Gives the words that the screen has for a point: in its labels, and under these columns. */
export function wordsOnScreen(inputs: readonly Input[], columns: readonly Input[]) {
  const known = new WeakMap<Point, string>();
  return (point: Point): string => {
    let text = known.get(point);
    if (text === undefined) {
      const words = [
        ...inputs.map((input) => phraseOf(input, point.inputs)),
        ...columns.map((input) => textOf(input, point.inputs)),
        ...[...point.flags, ...point.assurances].map(({ title }) => title),
        point.status,
      ];
      text = `\n${words.join("\n")}\n`.toLowerCase();
      known.set(point, text);
    }
    return text;
  };
}

/** `#4` is that point alone. Several words are one phrase, such as `no extension`, if any point has it. */
export function searchPoints(
  points: readonly Point[],
  search: string,
  wordsOf: (point: Point) => string,
): readonly Point[] {
  const words = search
    .toLowerCase()
    .split(/[\s·]+/)
    .filter(Boolean);
  if (words.length === 0) return points;
  const phrase = `\n${words.join(" ")}\n`;
  const withPhrase =
    words.length > 1 ? points.filter((point) => wordsOf(point).includes(phrase)) : [];
  if (withPhrase.length > 0) return withPhrase;
  const ids = words.filter((word) => /^#\d+$/.test(word));
  const others = words.filter((word) => !ids.includes(word) && word !== "#");
  return points.filter(
    (point) =>
      (ids.length === 0 || ids.includes(`#${point.id}`)) &&
      others.every((word) => wordsOf(point).includes(word)),
  );
}

/** Points with one of the chosen values of every facet. */
export function filterPoints(
  points: readonly Point[],
  facets: ReadonlyMap<Facet, readonly string[]>,
): Point[] {
  const chosen = [...facets].map(([facet, values]) => ({ facet, values: new Set(values) }));
  return points.filter((point) =>
    chosen.every(({ facet, values }) => facet.values(point).some((value) => values.has(value))),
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
