/** Points in named groups, as legends and categories show them. */
import { ALL_POINTS, COLOURS } from "../figure";
import { distinct, groupBy } from "../groups";
import { contrastOf, type Input, labelOf } from "../inputs";
import { keyer, keyOf } from "../labels";
import type { Point } from "../point";
import type { Scene } from "./scene";

/** A legend is of no help beyond this. */
export const MOST_SERIES = 24;
const MOST_IDS = 3;

export interface Group {
  name: string;
  members: [Point, ...Point[]];
  style?: number;
}

export function nameOf({ inputs: values }: Point, inputs: readonly Input[]): string {
  return labelOf(values, inputs) || contrastOf(values, inputs) || ALL_POINTS;
}

/** Whether the points have at most `most` combinations of `inputs`. */
export function atMost(most: number, points: readonly Point[], inputs: readonly Input[]): boolean {
  const key = keyer(inputs);
  const seen = new Set<string>();
  return points.every((point) => seen.add(key(point)).size <= most);
}

/**
 * One group for each combination of `inputs`, in the study's order. While there are colours
 * enough, each keeps its own however the table is sorted or filtered.
 */
export function seriesBy({ all }: Scene, points: readonly Point[], inputs: readonly Input[]) {
  const groups = groupBy(points, keyer(inputs));
  const order = distinct(all.map(keyer(inputs)));
  const series = order.flatMap((key, place): Group[] => {
    const members = groups.get(key);
    if (!members) return [];
    const style = order.length <= COLOURS ? place : undefined;
    return [{ name: nameOf(members[0], inputs), members, style }];
  });
  return namedApart(series);
}

/** Splits `members` so that no group has two points with equal `inputs`. Most give one group. */
export function withoutTwins(members: readonly Point[], inputs: readonly Input[]) {
  const seen = new Map<string, number>();
  const groups = groupBy(members, (point) => {
    const key = keyOf(point.inputs, inputs);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return seen.get(key);
  });
  return [...groups.values()];
}

/** Groups that would read alike, such as two runs of one design, are told by their points' numbers. */
export function namedApart(groups: readonly Group[]): Group[] {
  const byName = groupBy(groups, ({ name }) => name);
  return groups.map((group) => {
    if (byName.get(group.name)?.length === 1) return group;
    const ids = group.members.slice(0, MOST_IDS).map(({ id }) => `#${id}`);
    if (group.members.length > MOST_IDS) ids.push("…");
    return { ...group, name: `${group.name} (${ids.join(", ")})` };
  });
}

/** The colour that a user chose, unless it has too many values. */
export function usableColour(points: readonly Point[], colour: Input | null, most: number) {
  if (!colour || atMost(most, points, [colour])) return { colour, notes: [] };
  return { colour: null, notes: [`${colour.title} has more than ${most} values to colour by.`] };
}
