/** Limits on metrics, and the best point within them. */
import type { Quantity } from "./columns";
import type { Point } from "./point";
import type { Rivals } from "./rivals";

export interface Limit {
  key: string;
  relation: "<=" | ">=";
  /** An overhead or a saving is a fraction. */
  bound: number;
}

type Quantities = ReadonlyMap<string, Quantity>;

export const encodeLimit = ({ key, relation, bound }: Limit) => `${key}${relation}${bound}`;

export function decodeLimit(text: string): Limit[] {
  const [, key, relation, number] = /^(\w+)(<=|>=)(.+)$/.exec(text) ?? [];
  const bound = Number(number);
  if (!key || !Number.isFinite(bound)) return [];
  return [{ key, relation: relation === "<=" ? "<=" : ">=", bound }];
}

/** By how much a point misses its worst limit, as a share of that limit. Unknown never passes. */
export function shortfall(point: Point, limits: readonly Limit[], quantities: Quantities): number {
  let worst = 0;
  for (const { key, relation, bound } of limits) {
    const value = quantities.get(key)?.datum(point) ?? null;
    if (value === null) return Infinity;
    const excess = relation === "<=" ? value - bound : bound - value;
    worst = Math.max(worst, excess / (Math.abs(bound) || 1));
  }
  return worst;
}

export interface Answer {
  best: Point | undefined;
  feasible: number;
  /** When nothing is within the limits, the point that comes closest. */
  nearest: Point | undefined;
}

function firstLowest(points: readonly Point[], cost: (point: Point) => number): Point | undefined {
  let lowest: { point: Point; cost: number } | undefined;
  for (const point of points) {
    const own = cost(point);
    if (!lowest || own < lowest.cost) lowest = { point, cost: own };
  }
  return lowest?.point;
}

/** Among equals, the first point wins. */
export function findBest(
  { judged }: Rivals,
  goal: Quantity,
  limits: readonly Limit[],
  quantities: Quantities,
): Answer {
  const miss = (point: Point) => shortfall(point, limits, quantities);
  const sign = goal.better === "higher" ? -1 : 1;
  const feasible = judged.filter((point) => miss(point) === 0);
  const best = firstLowest(feasible, (point) => sign * (goal.datum(point) ?? NaN));
  const nearest = best
    ? undefined
    : firstLowest(
        judged.filter((point) => miss(point) < Infinity),
        miss,
      );
  return { best, feasible: feasible.length, nearest };
}
