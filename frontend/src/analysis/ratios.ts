/** Every comparison of one value with another. */

export type Range = readonly [number, number];
export type Comparison = (value: number, base: number) => number;

export const ratio: Comparison = (value, base) => value / base;
export const speedup: Comparison = (value, base) => base / value;
export const difference: Comparison = (value, base) => value - base;
export const overheadPercent: Comparison = (value, base) => (100 * (value - base)) / base;
export const savedPercent: Comparison = (value, base) => (100 * (base - value)) / base;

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
