/** What every figure is built from, and the notes that keep it honest. */
import { baselineNote } from "../baselineNames";
import { type Quantity, titleWithUnit } from "../columns";
import { type Axis, FLAG_MARK, type Mark } from "../figure";
import { count } from "../format";
import { distinct, groupBy } from "../groups";
import { contrastOf, type Input, labelOf } from "../inputs";
import { keyer } from "../labels";
import type { Point } from "../point";

export interface Scene {
  /** Every point, filtered out or not. */
  all: readonly Point[];
  /** Those on screen, in the order of the table. */
  points: readonly Point[];
  inputs: readonly Input[];
  /** Those of them that are unequal in the study. */
  varied: readonly Input[];
}

export const MOST_SERIES = 8;
const MOST_REASONS = 3;

export function axisOf(column: Quantity, log: boolean): Axis {
  return { title: titleWithUnit(column), log, format: column.format };
}

export function markOf(point: Point, x: number, y: number): Mark {
  return { id: point.id, x, y, flagged: point.flags.length > 0 };
}

export function flagNotes(points: readonly Point[]): string[] {
  const titles = distinct(points.flatMap(({ flags }) => flags.map(({ title }) => title)));
  return titles.length ? [`${FLAG_MARK} Flagged: ${titles.join(", ").toLowerCase()}.`] : [];
}

function glitchNotes(points: readonly Point[]): string[] {
  const without = points.filter(({ inputs }) => inputs.delays === "zero").length;
  if (without === 0) return [];
  const where = without < points.length ? " where the delay is zero" : "";
  return [`Glitches are not counted${where}.`];
}

/** Names the baselines, if any of these quantities is against one. */
export function baselineNotes(points: readonly Point[], quantities: readonly Quantity[]): string[] {
  const baselines = quantities.find((quantity) => quantity.baselines)?.baselines;
  return baselines && points.length > 0 ? [baselineNote(baselines, points)] : [];
}

/** The points that have every value that a figure needs, and notes on the rest. */
export function plottable(
  points: readonly Point[],
  needs: readonly (readonly [Quantity, boolean])[],
) {
  const drawn: Point[] = [];
  const reasons = new Map<string, number>();
  for (const point of points) {
    const lacking = needs.find(([column, log]) => {
      const value = column.value(point);
      return value === null || (log && value <= 0);
    })?.[0];
    if (!lacking) {
      drawn.push(point);
      continue;
    }
    const cause = lacking.value(point) === null ? lacking.why(point) : "not above 0 on a log axis";
    const reason = `${lacking.title}: ${cause.split("\n")[0]?.replace(/\.$/, "")}`;
    reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  }
  const sorted = [...reasons].sort((a, b) => b[1] - a[1]);
  const notes = sorted
    .slice(0, MOST_REASONS)
    .map(([why, n]) => `${count(n, "point")} not drawn. ${why}.`);
  const others = sorted.slice(MOST_REASONS).reduce((sum, [, n]) => sum + n, 0);
  if (others) notes.push(`${count(others, "more point")} not drawn, for other reasons.`);
  const showsEnergy = needs.some(([{ measure }]) => measure === "energy");
  const ofGlitches = showsEnergy ? glitchNotes(drawn) : [];
  return { drawn, notes: [...flagNotes(drawn), ...ofGlitches, ...notes] };
}

/**
 * One named group for each combination of `inputs`, in the study's order. While there are colours
 * enough, each keeps its own however the table is sorted or filtered.
 */
export function seriesBy({ all }: Scene, points: readonly Point[], inputs: readonly Input[]) {
  const groups = groupBy(points, keyer(inputs));
  const order = distinct(all.map(keyer(inputs)));
  return order.flatMap((key, place) => {
    const members = groups.get(key);
    if (!members) return [];
    const values = members[0].inputs;
    const name = labelOf(values, inputs) || contrastOf(values, inputs) || "All points";
    return [{ name, members, style: order.length <= MOST_SERIES ? place : undefined }];
  });
}
