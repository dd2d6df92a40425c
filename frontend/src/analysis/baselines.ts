/** Which point each point is compared with, by the rules of the backend's `reporting.baselines`. */
import { groupBy } from "./groups";
import { type Input, isSetting, labelOf, type Values, withoutDetails } from "./inputs";
import { keyer, keyOf, unequal } from "./labels";
import { byPlace, type Place, placesOf } from "./places";
import type { Point } from "./point";

/** How a user departs from the default baselines. */
export interface BaselineChoice {
  /** Every point is compared with this one, or with the same design on its own workload and conditions. */
  baseline: number | null;
  /** Each is the baseline of its own group, whatever else is chosen. */
  pinned: readonly number[];
  /** Design inputs that a point must also share with its baseline. */
  within: readonly string[];
  /** The chosen point itself is the baseline, even where its design has a nearer point. */
  everywhere: boolean;
}

export const DEFAULT_CHOICE: BaselineChoice = {
  baseline: null,
  pinned: [],
  within: [],
  everywhere: false,
};

type Members = [Point, ...Point[]];

/** Points that share a baseline, or the lack of one. */
export interface BaselineGroup {
  members: Members;
  /** Their place, and the design that their baseline should have. */
  inputs: Values;
  /** The inputs of that design. */
  wanted: readonly Input[];
  baseline: Point | undefined;
}

export interface Baselines {
  /** The inputs that are unequal among the points. */
  varied: readonly Input[];
  groups: BaselineGroup[];
  /** A point may be its own baseline. */
  of: (point: Point) => Point | undefined;
  whyNone: (point: Point) => string;
}

/** What the rules work on. `design` is the design inputs that do not split the points. */
interface Field {
  places: Map<Place, Members>;
  design: readonly Input[];
  /** Keys need only the inputs that vary, which keeps them short. */
  varied: (inputs: readonly Input[]) => Input[];
  pinnedAmong: (members: Members) => Point | undefined;
}

/** The first point with the lowest costs, of which an earlier one counts for more. */
function least(points: readonly Point[], ...costs: ((point: Point) => number)[]) {
  let left = points;
  for (const cost of costs) {
    if (left.length <= 1) break;
    const values = left.map(cost);
    const lowest = values.reduce((a, b) => Math.min(a, b));
    left = left.filter((_, index) => values[index] === lowest);
  }
  return left[0];
}

/** So that no speed-up is flattered by slow firmware. Among equals, the one with the most figures. */
const FASTEST = [
  (point: Point) => point.metrics.cycles ?? point.metrics.duty_cycle ?? Infinity,
  (point: Point) => Object.keys(point.missing).length,
];

function only(values: Values, inputs: readonly Input[]): Values {
  const kept: Record<string, string> = {};
  for (const { name } of inputs) if (values[name]) kept[name] = values[name];
  return kept;
}

/** For each algorithm, its first point among those whose hardware has the fewest changes. */
function firstCores({ places }: Field, hardware: readonly Input[]) {
  const changes = (point: Point) => hardware.filter(({ name }) => point.inputs[name]).length;
  const byAlgorithm = groupBy([...places.values()].flat(), ({ inputs }) => inputs.algorithm);
  return new Map([...byAlgorithm].map(([name, points]) => [name, least(points, changes)]));
}

/** The same core without extensions; or, where extensions do not vary, the first and plainest core. */
function byDefault(field: Field): BaselineGroup[] {
  const { places, design, varied, pinnedAmong } = field;
  const hardware = design.filter(({ layer }) => layer === "hardware");
  const [variedDesign, variedHardware] = [varied(design), varied(hardware)];
  const extensionsVary = variedDesign.some(({ name }) => name === "extensions");
  const designsMeet = [...places.values()].some(
    (members) => unequal(members, variedDesign).length > 0,
  );
  const cores = designsMeet && !extensionsVary ? firstCores(field, variedHardware) : undefined;
  const wanted = cores ? hardware : hardware.filter(({ ofExtensions }) => !ofExtensions);
  // An extension that every point has still keeps a point from being the plain core.
  const telling = hardware.filter((input) => input.ofExtensions || variedHardware.includes(input));
  const [coreKey, wantedKey] = [keyer(telling), keyer(varied(wanted))];

  return [...places].flatMap(([place, points]) => {
    const onCore = groupBy(points, coreKey);
    const wanting = cores ? [points] : [...groupBy(points, wantedKey).values()];
    return wanting.map((members) => {
      const model = cores?.get(members[0].inputs.algorithm) ?? members[0];
      const core = only(model.inputs, wanted);
      const fastest = least(onCore.get(keyOf(core, telling)) ?? [], ...FASTEST);
      const inputs = { ...place.inputs, ...core };
      return { members, inputs, wanted, baseline: pinnedAmong(members) ?? fastest };
    });
  });
}

/**
 * The nearest firmware on the chosen point's hardware; where a group has none, that point itself.
 * It is also that point itself where the study has but one design, or each would be its own baseline.
 */
function byChoice(
  field: Field,
  chosen: Point,
  within: readonly Input[],
  everywhere: boolean,
): BaselineGroup[] {
  const { places, design, varied, pinnedAmong } = field;
  const wanted = design.filter(({ layer }) => layer !== "firmware");
  const [variedDesign, wantedKey] = [varied(design), keyer(varied(wanted))];
  const home = [...places].find(([, members]) => members.includes(chosen))?.[0].inputs ?? {};
  const nearest = [
    (point: Point) => (point === chosen ? 0 : 1),
    (point: Point) => unequal([point, chosen], variedDesign).length,
    ...FASTEST,
  ];
  const chosenDesign = only(chosen.inputs, wanted);

  return [...places].map(([place, members]) => {
    const alike = members.filter((point) => wantedKey(point) === wantedKey(chosen));
    const near = least(alike, ...nearest);
    const mayReach = keyOf(place.inputs, within) === keyOf(home, within);
    const reaches = mayReach && (!near || everywhere || variedDesign.length === 0);
    const baseline = pinnedAmong(members) ?? (reaches ? chosen : near);
    return { members, inputs: { ...place.inputs, ...chosenDesign }, wanted, baseline };
  });
}

function whyNone(point: Point, group: BaselineGroup, splits: readonly Input[]): string {
  const wanted = group.wanted.filter(({ name }) => group.inputs[name]);
  let design = labelOf(group.inputs, wanted);
  const namesExtensions = [...wanted, ...splits].some(({ name }) => name === "extensions");
  if (point.inputs.extensions && !namesExtensions) design += " without extensions";
  const here = labelOf(point.inputs, splits);
  const reason = `the study has no point on ${design}`;
  return here ? `${reason} that is otherwise like this one (${here})` : reason;
}

/** A chosen baseline that is not among the points counts as no choice. */
export function chooseBaselines(
  points: readonly Point[],
  inputs: readonly Input[],
  choice: BaselineChoice = DEFAULT_CHOICE,
): Baselines {
  const chosen = points.find(({ id }) => id === choice.baseline);
  const within = inputs.filter(({ name }) => choice.within.includes(name));
  const splitsPoints = (input: Input) =>
    isSetting(input) || within.includes(input) || (!chosen && input.layer === "algorithm");
  const varied = unequal(points, inputs);
  const splitting = varied.filter(splitsPoints);
  const pinned = new Set(choice.pinned);
  const field: Field = {
    places: byPlace(points, placesOf(points, splitting)),
    design: inputs.filter((input) => input.role === "design" && !splitsPoints(input)),
    varied: (some) => some.filter((input) => varied.includes(input)),
    pinnedAmong: (members) => members.find(({ id }) => pinned.has(id)),
  };
  const groups = chosen ? byChoice(field, chosen, within, choice.everywhere) : byDefault(field);

  const splits = withoutDetails(unequal([...field.places.keys()], splitting));
  const groupOf = new Map<Point, BaselineGroup>();
  for (const group of groups) for (const point of group.members) groupOf.set(point, group);
  return {
    varied,
    groups,
    of: (point) => groupOf.get(point)?.baseline,
    whyNone(point) {
      const group = groupOf.get(point);
      return group ? whyNone(point, group, splits) : "";
    },
  };
}
