/** Limits on metrics, and the best point within them. */
import type { Quantity } from "./columns";
import type { Point } from "./point";

export interface Limit {
  key: string;
  relation: "<=" | ">=";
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
    const value = quantities.get(key)?.value(point) ?? null;
    if (value === null) return Infinity;
    const excess = relation === "<=" ? value - bound : bound - value;
    worst = Math.max(worst, excess / (Math.abs(bound) || 1));
  }
  return worst;
}

export interface Answer {
  best: Point | undefined;
  feasible: number;
  /** Points that lack the goal or a limited value, and so could not be judged. */
  unknown: number;
  /** When nothing is within the limits, the point that comes closest. */
  nearest: Point | undefined;
}

export function findBest(
  points: readonly Point[],
  goal: Quantity,
  limits: readonly Limit[],
  quantities: Quantities,
): Answer {
  const sign = goal.better === "lower" ? 1 : -1;
  const answer: Answer = { best: undefined, feasible: 0, unknown: 0, nearest: undefined };
  let [lowestCost, leastMiss] = [Infinity, Infinity];
  for (const point of points) {
    const value = goal.value(point);
    const miss = shortfall(point, limits, quantities);
    if (value === null || miss === Infinity) {
      answer.unknown++;
      continue;
    }
    if (miss === 0) answer.feasible++;
    if (miss === 0 && sign * value < lowestCost) [answer.best, lowestCost] = [point, sign * value];
    if (miss < leastMiss) [answer.nearest, leastMiss] = [point, miss];
  }
  return answer.best ? { ...answer, nearest: undefined } : answer;
}
