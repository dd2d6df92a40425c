/** What a point's inputs are called, and the part that each plays in a comparison. */
import { humanise, naturalOrder } from "./format";

export const PARAMETER = "set.";
export const OPTION = "option.";

/** No ratio and no Pareto front reaches across these. */
export const CONDITIONS = ["technology", "method"];

export const LAYOUT_AXES = ["utilisation", "effort", "layout_seed", "fmax_search"];

/** Circumstances of a measurement, rather than the design that is measured. */
// prettier-ignore
export const SETTINGS = [
  "alignment", "clock_mhz", "strategy", "clock_gating", "repeats", "sram_kib", "memory_energy",
  "memory_read_fj_per_bit", "memory_write_fj_per_bit", ...LAYOUT_AXES,
];

const PROBLEM = ["operation", "workload", "ad_bytes", "message_bytes", "variant"];

// prettier-ignore
const ORDER = [
  "algorithm", "operation", "core", "extensions", PARAMETER, "implementation", OPTION, "optimisation",
  "compressed", "uploads", "workload", "message_bytes", "ad_bytes", "variant", ...CONDITIONS, ...SETTINGS, "study",
];

const TITLES: Record<string, string> = {
  ad_bytes: "Associated data (B)",
  message_bytes: "Message (B)",
  clock_mhz: "Clock (MHz)",
  sram_kib: "SRAM (KiB)",
  utilisation: "Utilisation (%)",
  variant: "Workload variant",
  memory_read_fj_per_bit: "Memory read (fJ/bit)",
  memory_write_fj_per_bit: "Memory write (fJ/bit)",
};

const PHRASES: Record<string, (value: string) => string> = {
  extensions: (value) => value || "no extension",
  optimisation: (value) => `-${value}`,
  compressed: (value) => (value === "true" ? "compressed" : "uncompressed"),
  ad_bytes: (value) => `${value} B AD`,
  message_bytes: (value) => `${value} B`,
  alignment: (value) => `offset ${value}`,
  clock_mhz: (value) => `${value} MHz`,
  strategy: (value) => `for ${value}`,
  clock_gating: (value) => (value === "true" ? "gated" : "ungated"),
  sram_kib: (value) => `${value} KiB SRAM`,
  utilisation: (value) => value && `${value}% full`,
  effort: (value) => value && `${value} effort`,
  layout_seed: (value) => value && `layout ${value}`,
  fmax_search: (value) => (value === "true" ? "with Fmax search" : ""),
  repeats: (value) => (value === "1" ? "" : `${value} syntheses`),
  memory_read_fj_per_bit: (value) => value && `${value} fJ/bit read`,
  memory_write_fj_per_bit: (value) => value && `${value} fJ/bit written`,
};

const prefixOf = (key: string) => [PARAMETER, OPTION].find((prefix) => key.startsWith(prefix));

/** The job that is done: points that differ here are not rivals. */
export const isProblem = (key: string) => PROBLEM.includes(key);

export const isHardware = (key: string) =>
  key === "core" || key === "extensions" || key.startsWith(PARAMETER);

export function inputOrder(a: string, b: string): number {
  const rank = (key: string) => ORDER.indexOf(prefixOf(key) ?? key);
  return rank(a) - rank(b) || naturalOrder(a, b);
}

export function inputTitle(key: string): string {
  const prefix = prefixOf(key);
  return prefix ? key.slice(prefix.length) : (TITLES[key] ?? humanise(key));
}

/** A value under its column's heading. */
export function inputText(key: string, value: string): string {
  if (value) return value;
  if (key === "method") return "not routed";
  return key.startsWith(PARAMETER) ? "default" : "none";
}

/** A value with no heading to explain it; empty for a parameter that was left alone. */
export function inputPhrase(key: string, value: string): string {
  if (prefixOf(key)) return value && `${inputTitle(key)}=${value}`;
  return PHRASES[key]?.(value) ?? value;
}
