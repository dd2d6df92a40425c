import { distinct } from "./groups";
import { hasValue, type Point } from "./point";

/** Why the area, timing and energy of these points cannot be compared with each other, if so. */
export function mixingWarnings(points: readonly Point[]): string[] {
  const physical = points.filter((point) => hasValue(point, "area_um2") || hasValue(point, "luts"));
  const values = (of: readonly Point[], key: string) =>
    distinct(of.map(({ inputs }) => inputs[key]));
  const technologies = values(physical, "technology");
  const warnings = [];
  if (technologies.length > 1) {
    warnings.push(
      `These points mix technologies (${technologies.join(", ")}). Area, Fmax and energy compare only within one.`,
    );
  }
  const versionsOf = (name: string | undefined) =>
    values(
      physical.filter(({ inputs }) => inputs.technology === name),
      "library_version",
    ).filter(Boolean);
  for (const name of technologies.filter((each) => versionsOf(each).length > 1)) {
    warnings.push(
      `These points mix different libraries named ${name}. Area, Fmax and energy compare only within one.`,
    );
  }
  const methods = values(physical, "method");
  const routed = methods.filter((method) => method === "routed" || method === "globally routed");
  if (routed.length > 0 && routed.length < methods.length) {
    warnings.push("These points mix methods: some are routed, and some are synthesis estimates.");
  } else if (routed.length > 1) {
    warnings.push("These points mix methods: some are routed in detail, and some only globally.");
  }
  if (values(physical, "method_version").length > 1) {
    warnings.push("These points mix method versions, whose area, Fmax and energy do not compare.");
  }
  const withEnergy = points.filter((point) => hasValue(point, "energy_nj"));
  const delays = values(withEnergy, "delays");
  if (delays.includes("zero") && delays.length > 1) {
    warnings.push("Some of these points count glitches, and those with zero delay do not.");
  }
  const memories = values(withEnergy, "memory_energy");
  if (technologies.length === 1 && memories.length > 1) {
    warnings.push("These points mix models of memory energy.");
  }
  return warnings;
}
