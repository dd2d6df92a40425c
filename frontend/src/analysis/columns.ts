/** Everything that can be shown of a point: its inputs, its metrics, and those against a baseline. */
import type { Baselines } from "./baseline";
import { fixed, formatNumber, signed } from "./format";
import { inputText, inputTitle } from "./inputs";
import { type Metric, type Point, whyMissing } from "./point";
import * as ratios from "./ratios";

export interface Quantity {
  kind: "metric" | "relative";
  key: string;
  title: string;
  unit: string;
  help: string;
  better: "lower" | "higher";
  value: (point: Point) => number | null;
  /** Why `value` is null. */
  why: (point: Point) => string;
  /** Lowest and highest value over repeated syntheses. */
  spread: (point: Point) => ratios.Range | null;
  format: (value: number) => string;
  /** The baseline's own value, for a relative quantity. */
  neutral?: number;
}

export interface InputColumn {
  kind: "input";
  key: string;
  title: string;
  text: (point: Point) => string;
}

export type Column = Quantity | InputColumn;

export function inputColumn(key: string): InputColumn {
  const text = (point: Point) => inputText(key, point.inputs[key] ?? "");
  return { kind: "input", key, title: inputTitle(key), text };
}

export function metricColumn({ name, title, unit, method, better }: Metric): Quantity {
  return {
    kind: "metric",
    key: name,
    title,
    // "Cycles (cycles)" says nothing more than "Cycles".
    unit: unit.toLowerCase() === title.toLowerCase() ? "" : unit,
    help: `${method}.`,
    better,
    value: (point) => point.metrics[name] ?? null,
    why: (point) => whyMissing(point, name),
    spread: (point) => point.spread[name] ?? null,
    format: formatNumber,
  };
}

export function titleWithUnit({ title, unit }: { title: string; unit: string }): string {
  return unit ? `${title} (${unit})` : title;
}

type Description = Pick<Quantity, "key" | "title" | "unit" | "help" | "better" | "format">;

function against(
  baselines: Baselines,
  source: Quantity,
  how: ratios.Comparison,
  description: Description,
): Quantity {
  return {
    kind: "relative",
    ...description,
    neutral: how(1, 1),
    value(point) {
      const base = baselines.of(point);
      return base ? ratios.compare(how, source.value(point), source.value(base)) : null;
    },
    why(point) {
      const base = baselines.of(point);
      if (!base) return "its group has no point on the baseline's core";
      if (source.value(point) === null) return source.why(point);
      return source.value(base) === null
        ? `the baseline has no value: ${source.why(base)}`
        : "the comparison would divide by zero";
    },
    spread(point) {
      const base = baselines.of(point);
      const own = source.spread(point);
      const theirs = own && base && source.spread(base);
      // Two points on one netlist differ by exactly nothing, however noisy its synthesis.
      if (!theirs || (own[0] === theirs[0] && own[1] === theirs[1])) return null;
      return ratios.compareRanges(how, own, theirs);
    },
  };
}

const times = (value: number) => (value < 0.1 ? formatNumber(value) : fixed(value, 2));

export function relativeTo(baselines: Baselines, source: Quantity): Quantity {
  const { key, title, help, better } = source;
  const description = { key, title: `${title}, relative to baseline`, unit: "×", help, better };
  return against(baselines, source, ratios.ratio, { ...description, format: times });
}

export function relativeColumns(baselines: Baselines, metrics: readonly Quantity[]): Quantity[] {
  const metric = (key: string) => metrics.find((column) => column.key === key);
  const faster = { unit: "×", better: "higher", format: times } as const;
  const saved = {
    unit: "%",
    better: "higher",
    format: (value: number) => fixed(value, 1),
  } as const;
  const added = {
    unit: "%",
    better: "lower",
    format: (value: number) => signed(value, 1),
  } as const;
  const column = (
    source: Quantity | undefined,
    how: ratios.Comparison,
    description: Description,
  ) => (source ? [against(baselines, source, how, description)] : []);
  return [
    column(metric("cycles"), ratios.speedup, {
      ...faster,
      key: "speedup",
      title: "Speed-up",
      help: "The baseline's cycles over this point's.",
    }),
    column(metric("time_at_fmax_us"), ratios.speedup, {
      ...faster,
      key: "speedup_at_fmax",
      title: "Speed-up at Fmax",
      help: "The same in time, each core at its own Fmax, so that a slow instruction cannot hide.",
    }),
    column(metric("area_kge"), ratios.overheadPercent, {
      ...added,
      key: "area_overhead",
      title: "Area overhead",
      help: "Area beyond the baseline's. With repeated syntheses, their range follows in brackets.",
    }),
    column(metric("area_kge"), ratios.difference, {
      ...added,
      key: "area_added",
      title: "Area added",
      unit: "kGE",
      help: "Area minus the baseline's. With repeated syntheses, their range follows in brackets.",
      format: (value) => signed(value, 2),
    }),
    column(metric("luts"), ratios.overheadPercent, {
      ...added,
      key: "lut_overhead",
      title: "LUT overhead",
      help: "Look-up tables beyond the baseline's.",
    }),
    column(metric("energy_nj"), ratios.savedPercent, {
      ...saved,
      key: "energy_saved",
      title: "Energy saved",
      help: "The share of the baseline's energy that this point does not need.",
    }),
    column(metric("memory_bytes"), ratios.savedPercent, {
      ...saved,
      key: "memory_saved",
      title: "Memory saved",
      help: "The share of the baseline's memory that this point does not need.",
    }),
  ].flat();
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
