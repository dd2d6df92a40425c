/** Baselines that are uploaded firmware, built in only one way, and so may flatter a speed-up. */
import type { Baselines } from "./baselines";
import { distinct } from "./groups";
import type { Point } from "./point";

const CHOSEN = ["best", "fastest", "smallest"];
// A choice among builds is made with today's defaults, whatever the point had.
const OF_THE_BUILD = ["optimisation", "compiler_defaults"];

/** A prebuilt program has no compiler, and nothing to build again. */
function isBuiltFromAnUpload({ inputs }: Point): boolean {
  if (!inputs.uploads || !inputs.compiler) return false;
  const uploads = inputs.uploads.split(" ").map((each) => each.split("@")[0]);
  return (inputs.implementation ?? "").split(" + ").some((name) => uploads.includes(name));
}

const isChosen = ({ inputs }: Point) => CHOSEN.includes(inputs.optimisation ?? "");

function apartFromItsBuild({ study_id, inputs }: Point): string {
  const rest = Object.entries(inputs).filter(([name]) => !OF_THE_BUILD.includes(name));
  return JSON.stringify([study_id, rest]);
}

export interface Untried {
  baselines: Point[];
  /** The uploaded firmware that is compared with them, which deserves the same care. */
  compared: Point[];
}

export function untriedBuilds(
  points: readonly Point[],
  shown: readonly Point[],
  baselines: Baselines,
): Untried {
  const uploaded = points.filter(isBuiltFromAnUpload);
  if (uploaded.length === 0) return { baselines: [], compared: [] };
  const tried = new Set(uploaded.filter(isChosen).map(apartFromItsBuild));
  const untried = new Set(
    uploaded.filter((point) => point.status === "done" && !tried.has(apartFromItsBuild(point))),
  );
  const wanting = shown.filter((point) => untried.has(baselines.of(point) as Point));
  return {
    baselines: distinct(wanting.flatMap((point) => baselines.of(point) ?? [])),
    compared: wanting.filter((point) => untried.has(point) && baselines.of(point) !== point),
  };
}
