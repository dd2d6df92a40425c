import type { Flag, Metric, PointDetail, PointRow } from "@/api/types";
import { type Declared, OPTION, PARAMETER, PATTERNS, type Values } from "./inputs";

export type { Metric };

type Row = PointRow | PointDetail;

/** A point with its inputs as text, which is how filters, labels and groups read them. */
export interface Point extends Pick<
  PointRow,
  "id" | "study_id" | "status" | "error" | "missing" | "breakdowns" | "spread"
> {
  inputs: Values;
  noise: Record<string, number>;
  metrics: Record<string, number | null>;
  /** Caveats, which go wherever the point is shown. */
  flags: readonly Flag[];
  /** Checks that the point passed. */
  assurances: readonly Flag[];
  overSeeds?: PointRow["over_seeds"];
  device?: PointRow["device"];
}

/** A value as a study file writes it. */
function spell(value: string | number | boolean): string {
  return String(typeof value === "number" ? Number(value.toPrecision(12)) : value);
}

/** A point whose layout is not finished has the figures of synthesis, and must say so. */
function layoutMethod({ inputs, method, status }: Row): string {
  if (method === "routed") return inputs.effort === "global" ? "globally routed" : "routed";
  return isPending({ status }) ? "estimate until routed" : "estimate, no layout";
}

function valuesOf(row: Row, declared: Declared): Values {
  const values: Record<string, string> = {};
  for (const { name, absent, only_with } of Object.values(declared)) {
    if (name in PATTERNS) continue;
    const applies = !only_with || String(row.inputs.measure).includes(only_with);
    const cell = name in row.inputs ? row.inputs[name] : applies ? absent : "";
    if (cell !== null && cell !== undefined && cell !== "") values[name] = spell(cell);
  }
  for (const [name, value] of Object.entries(row.parameters))
    values[PARAMETER + name] = spell(value);
  for (const [name, value] of Object.entries(row.options)) values[OPTION + name] = spell(value);
  if (values.memory_energy === "given") {
    values.memory_energy = `${values.memory_read_fj_per_bit}/${values.memory_write_fj_per_bit} fJ/bit`;
  }
  if (row.inputs.effort) values.method = layoutMethod(row);
  return values;
}

export function toPoint(row: Row, declared: Declared): Point {
  const { id, study_id, status, error, metrics, missing, breakdowns, spread, noise = {} } = row;
  return {
    id,
    study_id,
    status,
    error,
    metrics,
    missing,
    breakdowns,
    spread,
    noise,
    overSeeds: row.over_seeds,
    device: row.device,
    flags: row.flags.filter(({ severity }) => severity !== "passed"),
    assurances: row.flags.filter(({ severity }) => severity === "passed"),
    inputs: valuesOf(row, declared),
  };
}

export const isPending = ({ status }: Pick<Point, "status">) =>
  status === "queued" || status === "running";

export const hasValue = (point: Point, metric: string) => (point.metrics[metric] ?? null) !== null;

export function whyMissing(point: Point, metric: string): string {
  return point.missing[metric] ?? point.error ?? "not measured for this point";
}
