import { humanise } from "@/analysis/format";
import { type Input, inputsOf, isSetting, textOf } from "@/analysis/inputs";
import { sharedText } from "@/analysis/labels";
import { toPoint } from "@/analysis/point";
import type { Catalog, PointDetail } from "@/api/types";

const CHECKS = {
  model: "equals the reference model's",
  "known-answer": "equals the known answer",
  "self-checked": "checked by the program itself",
  unverified: "not checked",
};

const SAID_ELSEWHERE = ["label", "workload_preset"];

export const titleOf = ({ algorithm, implementation, label, device }: PointDetail) =>
  device
    ? `${label}, with ${implementation} firmware`
    : `${algorithm}/${implementation} on ${label}`;

/** The problem, and the conditions that were not left alone. */
export function settingOf(detail: PointDetail, catalog: Catalog): string {
  const point = toPoint(detail, catalog.inputs);
  const settings = inputsOf([point], catalog.inputs).filter(isSetting);
  return sharedText([point], settings);
}

/** The cells that spell out a workload, less the sizes that its operation does not take. */
function workloadFacts({ inputs }: PointDetail, catalog: Catalog): [string, string][] {
  const isListed = (name: string) => name in catalog.inputs || name in catalog.axes;
  return Object.entries(inputs)
    .filter(([name, value]) => value && !SAID_ELSEWHERE.includes(name) && !isListed(name))
    .map(([name, value]) => [humanise(name), String(value)]);
}

/** Each of `inputs` by its title, then the rest of the workload, and how the output was checked. */
export function factsOf(
  detail: PointDetail,
  inputs: readonly Input[],
  catalog: Catalog,
): Map<string, string> {
  const point = toPoint(detail, catalog.inputs);
  const facts = new Map<string, string>();
  for (const input of inputs) facts.set(input.title, textOf(input, point.inputs));
  for (const [title, value] of workloadFacts(detail, catalog)) facts.set(title, value);
  if (detail.method === "synthesis-estimate" && !point.inputs.method) {
    facts.set("Method", "synthesis estimate, before layout");
  }
  if (detail.build) facts.set("Built with", detail.build.options);
  if (detail.wires) facts.set("Wires and clock tree", detail.wires);
  if (detail.memory_energy) facts.set("Memory figures", detail.memory_energy.origin);
  if (detail.verification) facts.set("Output", CHECKS[detail.verification]);
  return facts;
}
