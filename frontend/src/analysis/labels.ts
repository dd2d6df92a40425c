/** Short names for points: only the inputs that tell them apart. */
import { distinct } from "./groups";
import { inputOrder, inputPhrase } from "./inputs";
import type { Point } from "./point";

export function inputKeys(points: readonly Point[]): string[] {
  const keys = new Set<string>();
  for (const point of points) for (const key in point.inputs) keys.add(key);
  return [...keys].sort(inputOrder);
}

export function valuesOf(points: readonly Point[], key: string): string[] {
  return distinct(points.map((point) => point.inputs[key] ?? ""));
}

export function varying(points: readonly Point[], keys: readonly string[]): string[] {
  const first = points[0]?.inputs ?? {};
  return keys.filter((key) => points.some((point) => point.inputs[key] !== first[key]));
}

/** The keys that each split the points further, given those before them and `known`. */
export function telling(
  points: readonly Point[],
  keys: readonly string[],
  known: readonly string[] = [],
): string[] {
  const classes = new Float64Array(points.length);
  let count = 1;
  const splits = (key: string) => {
    const values = new Map<string | undefined, number>();
    const refined = new Map<number, number>();
    points.forEach((point, index) => {
      const value = point.inputs[key];
      if (!values.has(value)) values.set(value, values.size);
      const pair = (classes[index] ?? 0) * points.length + (values.get(value) ?? 0);
      if (!refined.has(pair)) refined.set(pair, refined.size);
      classes[index] = refined.get(pair) ?? 0;
    });
    const finer = refined.size > count;
    count = refined.size;
    return finer;
  };
  known.forEach(splits);
  return varying(points, keys).filter((key) => count < points.length && splits(key));
}

const knownKeys = new Map<string, WeakMap<Point, string>>();

/** Gives equal text to points that agree on `keys`. It remembers, as every filter asks again. */
export function keyer(keys: readonly string[]): (point: Point) => string {
  const [only = ""] = keys;
  if (keys.length <= 1) return ({ inputs }) => inputs[only] ?? "";
  const known = knownKeys.get(keys.join()) ?? new WeakMap<Point, string>();
  knownKeys.set(keys.join(), known);
  return (point) => {
    let key = known.get(point);
    if (key === undefined) known.set(point, (key = keyOf(point, keys)));
    return key;
  };
}

export function keyOf(point: Point, keys: readonly string[]): string {
  return keys.map((key) => point.inputs[key] ?? "").join("\n");
}

export function labelOf(point: Point, keys: readonly string[]): string {
  return keys
    .map((key) => inputPhrase(key, point.inputs[key] ?? ""))
    .filter(Boolean)
    .join(" · ");
}
