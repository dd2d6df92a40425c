import type { Flag, Metric, PointDetail, PointRow } from "@/api/types";
import { humanise } from "./format";
import { LAYOUT_AXES, OPTION, PARAMETER } from "./inputs";

export type { Metric };

/** A point with its inputs flattened to text, which is how filters, labels and groups read them. */
export interface Point extends Pick<
  PointRow,
  "id" | "status" | "error" | "missing" | "breakdowns" | "spread"
> {
  inputs: Record<string, string>;
  metrics: Record<string, number | null>;
  /** Caveats, which go wherever the point is shown. */
  flags: readonly Flag[];
  /** Checks that the point passed. */
  assurances: readonly Flag[];
}

// prettier-ignore
const PLAIN_INPUTS = [
  "algorithm", "operation", "core", "extensions", "implementation", "optimisation", "compressed",
  "workload", "ad_bytes", "message_bytes", "alignment", "technology", "clock_mhz", "strategy",
  "clock_gating", "repeats", "sram_kib", "memory_energy", "memory_read_fj_per_bit",
  "memory_write_fj_per_bit", "uploads",
];

const NOT_CHECKED: Record<string, string> = {
  "self-checked": "The program checks its own result; no reference model does",
  unverified: "Nothing checked this output",
};

const FLAG_TITLES: Record<string, string> = {
  "timing-not-met": "Clock not met",
  "timing-constant": "Constant cycles",
  "timing-varies": "Cycles vary",
  "extension-unused": "Unused extension",
  "self-checked": "Self-checked",
  "not-for-fpga": "Not for FPGA",
};

/** A point whose layout is not finished has the figures of synthesis, and must say so. */
function methodOf({ inputs: { effort }, method, status }: PointRow | PointDetail): string {
  if (method === "routed") return effort === "global" ? "globally routed" : "routed";
  if (!effort) return "";
  return isPending({ status }) ? "estimate until routed" : "estimate, no layout";
}

function flatInputs(row: PointRow | PointDetail): Record<string, string> {
  const given = row.inputs;
  const inputs: Record<string, string> = { method: methodOf(row) };
  for (const key of PLAIN_INPUTS) inputs[key] = String(given[key] ?? "");
  if (given.effort) for (const key of LAYOUT_AXES) inputs[key] = String(given[key]);
  // After its sizes, a workload's label lists what else sets it apart, such as a seed.
  inputs.variant = inputs.workload?.split(", ").slice(1).join(", ") ?? "";
  for (const [prefix, pairs] of [
    [PARAMETER, given.parameters],
    [OPTION, given.options],
  ]) {
    for (const [, name, value = ""] of String(pairs ?? "").matchAll(/([\w.-]+)=([\w.-]+)/g)) {
      inputs[`${prefix}${name}`] = value;
    }
  }
  return inputs;
}

export function toPoint(row: PointRow | PointDetail): Point {
  const { id, status, error, metrics, missing, breakdowns, spread, verification } = row;
  const flags = row.flags.filter(({ code }) => code !== "timing-constant");
  const assurances = row.flags.filter((flag) => !flags.includes(flag));
  const message = NOT_CHECKED[verification ?? ""];
  if (verification && message && !flags.some(({ code }) => code === verification)) {
    flags.push({ code: verification, message });
  }
  return {
    id,
    status,
    error,
    metrics,
    missing,
    breakdowns,
    spread,
    flags,
    assurances,
    inputs: flatInputs(row),
  };
}

export const isPending = ({ status }: Pick<Point, "status">) =>
  status === "queued" || status === "running";

export function whyMissing(point: Point, metric: string): string {
  return point.missing[metric] ?? point.error ?? "not measured for this point";
}

export function flagTitle({ code }: Flag): string {
  return FLAG_TITLES[code] ?? humanise(code.replaceAll("-", " "));
}
