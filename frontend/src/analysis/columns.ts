/** Everything that can be shown of a point: its inputs, its metrics, and those against a baseline. */
import type { Ratio } from "@/api/types";
import { baselineText } from "./baselineNames";
import type { Baselines } from "./baselines";
import { fixed, formatNumber, signed } from "./format";
import { type Input, textOf } from "./inputs";
import { type Metric, type Point, whyMissing } from "./point";
import * as ratios from "./ratios";

export interface Quantity {
  kind: "metric" | "relative";
  key: string;
  title: string;
  unit: string;
  help: string;
  measure: Metric["measure"];
  /** Null where neither more nor less is better. */
  better: "lower" | "higher" | null;
  /** As the API and limits have it: an overhead or a saving is a fraction. */
  datum: (point: Point) => number | null;
  /** From `datum` to `value`. */
  scale: number;
  /** As it is shown and drawn, in `unit`. */
  value: (point: Point) => number | null;
  /** Why `value` is null. */
  why: (point: Point) => string;
  /** Lowest and highest value over seeds or repeated syntheses, or within the usual noise of one. */
  spread: (point: Point) => ratios.Range | null;
  format: (value: number) => string;
  /** For a relative quantity: what it is against, and the baseline's own value. */
  baselines?: Baselines;
  neutral?: number;
}

export interface TextColumn {
  kind: "input";
  key: string;
  title: string;
  text: (point: Point) => string;
}

export type Column = Quantity | TextColumn;

export function inputColumn(input: Input): TextColumn {
  const text = (point: Point) => textOf(input, point.inputs);
  return { kind: "input", key: input.name, title: input.title, text };
}

export const BASELINE = "baseline";

export function baselineColumn(baselines: Baselines): TextColumn {
  const text = (point: Point) => baselineText(baselines, point);
  return { kind: "input", key: BASELINE, title: "Baseline", text };
}

export function metricColumn({ name, title, unit, method, measure, better }: Metric): Quantity {
  const value = (point: Point) => point.metrics[name] ?? null;
  return {
    kind: "metric",
    key: name,
    title,
    // "Cycles (cycles)" says nothing more than "Cycles".
    unit: unit.toLowerCase() === title.toLowerCase() ? "" : unit,
    help: `${method}.`,
    measure,
    better,
    datum: value,
    scale: 1,
    value,
    why: (point) => whyMissing(point, name),
    spread: (point) => point.spread[name] ?? null,
    format: formatNumber,
  };
}

export function titleWithUnit({ title, unit }: { title: string; unit: string }): string {
  return unit ? `${title} (${unit})` : title;
}

type Description = Pick<
  Quantity,
  "key" | "title" | "unit" | "help" | "better" | "scale" | "format"
>;

function against(
  baselines: Baselines,
  source: Quantity,
  how: ratios.Comparison,
  description: Description,
  { onlyFor, noise = 0 }: { onlyFor?: Ratio["only_for"]; noise?: number } = {},
): Quantity {
  const { measure } = source;
  const isFit = (point: Point) => !onlyFor || point.inputs[onlyFor.input] === onlyFor.value;
  /** What repeated syntheses gave, or else what they usually do. */
  const range = (point: Point): ratios.Range | null => {
    const value = source.value(point);
    const margin = point.noise[source.key] ?? noise;
    const usual = margin && value !== null;
    return source.spread(point) ?? (usual ? [value * (1 - margin), value * (1 + margin)] : null);
  };
  const shown: ratios.Comparison = (value, base) => description.scale * how(value, base);
  const comparable = (point: Point) => {
    const base = baselines.of(point);
    if (!base || ratios.crossed(measure, point, base)) return undefined;
    return isFit(point) && isFit(base) ? base : undefined;
  };
  const by = (comparison: ratios.Comparison) => (point: Point) => {
    const base = comparable(point);
    return base ? ratios.compare(comparison, source.value(point), source.value(base)) : null;
  };
  return {
    kind: "relative",
    ...description,
    measure,
    baselines,
    neutral: shown(1, 1),
    datum: by(how),
    value: by(shown),
    why(point) {
      const base = baselines.of(point);
      if (!base) return baselines.whyNone(point);
      if (source.value(point) === null) return source.why(point);
      if (source.value(base) === null) return `the baseline has no value: ${source.why(base)}`;
      const crossed = ratios.crossed(measure, point, base);
      if (crossed) return `the baseline is of another ${crossed}`;
      if (onlyFor && !(isFit(point) && isFit(base))) return onlyFor.reason;
      return "the comparison would divide by zero";
    },
    spread(point) {
      const base = comparable(point);
      const own = range(point);
      const theirs = own && base && range(base);
      // Two points on one netlist differ by exactly nothing, however noisy its synthesis.
      if (!theirs || (own[0] === theirs[0] && own[1] === theirs[1])) return null;
      return ratios.compareRanges(shown, own, theirs);
    },
  };
}

const times = (value: number) => (value < 0.1 ? formatNumber(value) : fixed(value, 2));

/** A metric as a multiple of the baseline's. */
export function relativeTo(baselines: Baselines, source: Quantity): Quantity {
  const { key, help, better } = source;
  const title = `${source.title}, relative to baseline`;
  const description = { key, title, unit: "×", help, better, scale: 1, format: times };
  return against(baselines, source, ratios.share, description);
}

function looks(how: Ratio["how"], unit: string): Omit<Description, "key" | "title" | "help"> {
  switch (how) {
    case "times":
      return { unit: "×", better: "higher", scale: 1, format: times };
    case "overhead":
      return { unit: "%", better: "lower", scale: 100, format: (value) => signed(value, 1) };
    case "saved":
      return { unit: "%", better: "higher", scale: 100, format: (value) => fixed(value, 1) };
    case "added":
      return { unit, better: "lower", scale: 1, format: (value) => signed(value, 2) };
  }
}

/** The ratios that these metrics declare. */
export function ratioColumns(baselines: Baselines, metrics: readonly Metric[]): Quantity[] {
  return metrics.flatMap((metric) =>
    metric.ratios.map(({ name, title, help, how, only_for }) =>
      against(
        baselines,
        metricColumn(metric),
        ratios.COMPARISONS[how],
        { key: name, title, help: `${help}.`, ...looks(how, metric.unit) },
        { onlyFor: only_for, noise: metric.noise },
      ),
    ),
  );
}

export function spreadText(column: Quantity, point: Point): string {
  const range = column.spread(point);
  return range ? `(${column.format(range[0])} to ${column.format(range[1])})` : "";
}

/** A value with its unit and spread, or the reason that there is none. */
export function valueText(column: Quantity, point: Point): string {
  const value = column.value(point);
  if (value === null) return `none: ${column.why(point)}`;
  return [column.format(value), column.unit, spreadText(column, point)].filter(Boolean).join(" ");
}
