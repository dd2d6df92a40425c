/** Every comparison of one value with another. Overheads and savings are fractions. */
import type { Metric, Ratio } from "@/api/types";
import { NEVER_CROSSED } from "./inputs";
import type { Point } from "./point";

export type Range = readonly [number, number];
export type Comparison = (value: number, base: number) => number;

export const share: Comparison = (value, base) => value / base;

export const COMPARISONS: Record<Ratio["how"], Comparison> = {
  times: (value, base) => base / value,
  overhead: (value, base) => (value - base) / base,
  saved: (value, base) => (base - value) / base,
  added: (value, base) => value - base,
};

/** Null when either side is missing or the comparison would divide by zero. */
export function compare(how: Comparison, value: number | null, base: number | null): number | null {
  if (value === null || base === null) return null;
  const result = how(value, base);
  return Number.isFinite(result) ? result : null;
}

/** The extremes of a comparison over every pairing of two sets of repeated syntheses. */
export function compareRanges(how: Comparison, value: Range, base: Range): Range {
  const corners = value.flatMap((end) => base.map((baseEnd) => how(end, baseEnd)));
  return [Math.min(...corners), Math.max(...corners)];
}

/** The input that forbids comparing two points on what `measure` gives, in words, if there is one. */
export function crossed(measure: Metric["measure"], point: Point, base: Point): string | undefined {
  if (measure === "cycles") return undefined;
  const found = NEVER_CROSSED.find((name) => point.inputs[name] !== base.inputs[name]);
  return found?.replaceAll("_", " ");
}
