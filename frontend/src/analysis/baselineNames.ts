/** A baseline in words, with all that sets it apart. These go wherever a ratio does. */
import type { Baselines } from "./baselines";
import { count } from "./format";
import { distinct } from "./groups";
import { contrastOf, differ, differing, type Input, titlesOf, withoutDetails } from "./inputs";
import { unequal, varying } from "./labels";
import type { Point } from "./point";

const MOST_NAMED = 6;

/** Such as `#1: no extension · rv32i`. */
export function contrastText(inputs: readonly Input[], point: Point, base: Point): string {
  const differences = contrastOf(base.inputs, differing(inputs, point.inputs, base.inputs));
  return differences ? `#${base.id}: ${differences}` : `#${base.id}`;
}

export function baselineText(baselines: Baselines, point: Point): string {
  const base = baselines.of(point);
  if (!base) return "none";
  return base === point ? "itself" : contrastText(baselines.varied, point, base);
}

/** The baselines of some points, and every input in which one of these differs from its own. */
function survey({ of, varied }: Baselines, points: readonly Point[]) {
  const pairs = points.flatMap((point) => {
    const base = of(point);
    return base && base !== point ? { point, base } : [];
  });
  const differences = varied.filter((input) =>
    pairs.some(({ point, base }) => differ(input, point.inputs, base.inputs)),
  );
  const bases = distinct(pairs.map(({ base }) => base));
  return { bases, differences: withoutDetails(differences) };
}

/** What all these points' baselines have in common, of what sets them apart. It may be nothing. */
export function commonBaseline(baselines: Baselines, points: readonly Point[]): string | undefined {
  const { bases, differences } = survey(baselines, points);
  const [first] = bases;
  if (!first) return undefined;
  const apart = unequal(bases, differences);
  const common = differences.filter((input) => !apart.includes(input));
  return contrastOf(first.inputs, common) || (bases.length === 1 ? `#${first.id}` : "per group");
}

/** The note under a figure that draws ratios. */
export function baselineNote(baselines: Baselines, points: readonly Point[]): string {
  const { bases, differences } = survey(baselines, points);
  const [first] = bases;
  if (!first) return "Each point is its own baseline.";
  const compared = new Set(bases);
  const alone = points.filter((point) => baselines.of(point) === point && !compared.has(point));
  const rest = alone.length ? ` Compared only with itself: ${count(alone.length, "point")}.` : "";

  const between = varying(bases, baselines.varied).filter(({ role }) => role !== "extent");
  if (unequal(bases, differences).length === 0) {
    const name = contrastOf(first.inputs, differences) || "the same design";
    const which = between.length ? `, with the same ${titlesOf(between)}` : ` (#${first.id})`;
    return `Baseline: ${name}${which}.${rest}`;
  }
  const told = baselines.varied.filter(
    (each) => differences.includes(each) || between.includes(each),
  );
  const names = bases
    .slice(0, MOST_NAMED)
    .map((base) => `${contrastOf(base.inputs, told)} (#${base.id})`);
  if (bases.length > MOST_NAMED) {
    const more = count(bases.length - MOST_NAMED, "other");
    names.push(`and ${more}, which differ from their points in ${titlesOf(differences)}`);
  }
  return `Baselines: ${names.join("; ")}.${rest}`;
}
