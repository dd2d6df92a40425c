/** What every figure is built from, and the words that keep it honest. */
import { baselineNote } from "../baselineNames";
import { type Quantity, titleWithUnit } from "../columns";
import { type Axis, CROWD, FLAG_MARK, type Mark } from "../figure";
import { count } from "../format";
import { distinct } from "../groups";
import type { Input } from "../inputs";
import { sharedText, varying } from "../labels";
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

const MOST_REASONS = 3;

export function axisOf(column: Quantity, log: boolean): Axis {
  return { title: titleWithUnit(column), log, format: column.format };
}

export function markOf(point: Point, x: number, y: number): Mark {
  return { id: point.id, x, y, flagged: point.flags.length > 0 };
}

/** With whiskers for what was measured more than once. In a crowd they would hide the marks. */
export function markWithWhiskers(point: Point, x: Quantity, y: Quantity, among: number): Mark {
  const mark = markOf(point, x.value(point) ?? NaN, y.value(point) ?? NaN);
  const isRepeated = point.overSeeds || Number(point.inputs.repeats) > 1;
  if (!isRepeated || among > CROWD) return mark;
  return { ...mark, spread: y.spread(point), spreadOfX: x.spread(point) };
}

/** What the whiskers of these marks stand for, if they have any. */
export function whiskerNotes(points: readonly Point[], marks: readonly Mark[]): string[] {
  const ids = new Set(marks.filter((mark) => mark.spread ?? mark.spreadOfX).map(({ id }) => id));
  const spread = points.filter(({ id }) => ids.has(id));
  if (spread.length === 0) return [];
  const overSeeds = spread.some((point) => point.overSeeds);
  return overSeeds
    ? ["Whiskers span the least and the most over the seeds, and any noise of synthesis."]
    : ["Whiskers span the noise of synthesis."];
}

export function flagNotes(points: readonly Point[], lead = `${FLAG_MARK} Flagged`): string[] {
  const titles = distinct(points.flatMap(({ flags }) => flags.map(({ title }) => title)));
  return titles.length ? [`${lead}: ${titles.join(", ").toLowerCase()}.`] : [];
}

function glitchNotes(points: readonly Point[]): string[] {
  const without = points.filter(({ inputs }) => inputs.delays === "zero").length;
  if (without === 0) return [];
  const where = without < points.length ? " where the delay is zero" : "";
  return [`Glitches are not counted${where}.`];
}

interface CaptionOptions {
  /** Further inputs to state, if the points share them. */
  also?: readonly Input[];
  /** How the figure shows a flag, if not by a dagger. */
  flagged?: string;
}

/** What a reader must know of `drawn`, which are the very points in the figure. */
export function captionOf(
  { all, inputs, varied }: Scene,
  drawn: readonly Point[],
  quantities: readonly Quantity[],
  { also = [], flagged }: CaptionOptions = {},
) {
  const showsEnergy = quantities.some(({ measure }) => measure === "energy");
  const memory = showsEnergy ? inputs.filter(({ name }) => name === "sram_kib") : [];
  const baselines = quantities.find((quantity) => quantity.baselines)?.baselines;
  return {
    context: sharedText(drawn, inputs, [...varying(all, varied), ...memory, ...also]),
    notes: [
      ...(baselines && drawn.length > 0 ? [baselineNote(baselines, drawn)] : []),
      ...flagNotes(drawn, flagged),
      ...(showsEnergy ? glitchNotes(drawn) : []),
    ],
  };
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
  const gaps = sorted
    .slice(0, MOST_REASONS)
    .map(([why, n]) => `${count(n, "point")} not drawn. ${why}.`);
  const others = sorted.slice(MOST_REASONS).reduce((sum, [, n]) => sum + n, 0);
  if (others) gaps.push(`${count(others, "more point")} not drawn, for other reasons.`);
  return { drawn, gaps };
}
