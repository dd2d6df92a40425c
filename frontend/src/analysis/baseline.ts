/** Which point each point is compared with. */
import { groupBy } from "./groups";
import { CONDITIONS, isHardware, isProblem, SETTINGS } from "./inputs";
import { keyer } from "./labels";
import type { Point } from "./point";

export interface BaselineChoice {
  /** A point whose design is the baseline in every group; by default, the plainest core. */
  anchor: number | null;
  /** Points that are the baseline of their own group, whatever the anchor says. */
  pinned: ReadonlySet<number>;
  /** Inputs that a point shares with its baseline, besides workload and technology. */
  within: readonly string[];
}

export interface BaselineGroup {
  members: [Point, ...Point[]];
  baseline: Point | undefined;
}

export interface Baselines {
  groupKeys: string[];
  designKeys: string[];
  groups: BaselineGroup[];
  of: (point: Point) => Point | undefined;
}

/** Like is compared with like, unless the settings are all that the study varies. */
export function defaultWithin(keys: readonly string[]): string[] {
  const designVaries = keys.some((key) => isHardware(key) || key === "implementation");
  return keys.filter((key) => key === "algorithm" || (designVaries && SETTINGS.includes(key)));
}

function least(
  points: readonly Point[],
  ...costs: ((point: Point) => number)[]
): Point | undefined {
  let left = points;
  for (const cost of costs) {
    const values = left.map(cost);
    const lowest = values.reduce((a, b) => Math.min(a, b), Infinity);
    left = left.filter((_, index) => values[index] === lowest);
  }
  return left[0];
}

function extensionCount(point: Point): number {
  return point.inputs.extensions ? point.inputs.extensions.split("+").length : 0;
}

/**
 * A group's baseline has the anchor's hardware and as many of its other inputs as possible.
 * Among equals the fastest wins, so that no speed-up is flattered by slow firmware.
 */
export function chooseBaselines(
  points: readonly Point[],
  keys: readonly string[],
  choice: BaselineChoice,
): Baselines {
  const groupKeys = keys.filter(
    (key) => isProblem(key) || CONDITIONS.includes(key) || choice.within.includes(key),
  );
  const designKeys = keys.filter((key) => !groupKeys.includes(key));
  const hardware = designKeys.filter(isHardware);
  const named = points.find((point) => point.id === choice.anchor);
  const anchor = named ?? least(points, extensionCount);
  const matched = named ? designKeys : designKeys.filter((key) => SETTINGS.includes(key));

  const pick = (members: Point[]) => {
    const pinned = members.find((point) => choice.pinned.has(point.id));
    if (pinned || !anchor) return pinned;
    const differs = (point: Point) => (key: string) => point.inputs[key] !== anchor.inputs[key];
    return least(
      members.filter((point) => !hardware.some(differs(point))),
      (point) => matched.filter(differs(point)).length,
      (point) => point.metrics.cycles ?? Infinity,
      (point) => Object.keys(point.missing).length,
    );
  };
  const groups = [...groupBy(points, keyer(groupKeys)).values()].map((members) => ({
    members,
    baseline: pick(members),
  }));
  const baselineOf = new Map<number, Point | undefined>();
  for (const { members, baseline } of groups)
    for (const { id } of members) baselineOf.set(id, baseline);
  return { groupKeys, designKeys, groups, of: (point) => baselineOf.get(point.id) };
}
