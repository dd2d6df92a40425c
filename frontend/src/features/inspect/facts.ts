import { humanise } from "@/analysis/format";
import { inputTitle } from "@/analysis/inputs";
import type { PointDetail } from "@/api/types";

const METHODS = {
  "synthesis-estimate": "synthesis estimate, before layout",
  routed: "placed and routed",
};
const CHECKS = {
  model: "equals the reference model's",
  "known-answer": "equals the known answer",
  "self-checked": "checked by the program itself",
  unverified: "not checked",
};

export const titleOf = ({ algorithm, implementation, label }: PointDetail) =>
  `${algorithm}/${implementation} on ${label}`;

/** Every input and the method, by title. Sizes that the operation does not take are left out. */
export function factsOf(point: PointDetail): Map<string, string> {
  const facts = new Map<string, string>();
  for (const [key, value] of Object.entries(point.inputs)) {
    const unused = value === 0 && /_bytes$|^rounds$|^timing_check$/.test(key);
    if (key === "label" || value === null || unused) continue;
    const title = /^(ad|message)_|_mhz|_kib|_fj_|^utilisation/.test(key)
      ? inputTitle(key)
      : humanise(key);
    facts.set(title, typeof value === "boolean" ? (value ? "on" : "off") : String(value) || "none");
  }
  if (point.method) facts.set("Method", METHODS[point.method]);
  if (point.method === "routed" && point.effort === "global")
    facts.set("Method", "placed and globally routed");
  if (point.verification) facts.set("Output", CHECKS[point.verification]);
  return facts;
}
