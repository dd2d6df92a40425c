import type { Schemas } from "@/api/types";
import type { Quantity } from "../columns";
import type { PlaneFigure } from "../figure";
import { rivalryOf } from "../rivals";
import { paretoScatter } from "./scatter";
import type { Scene } from "./scene";

/** A search's measured designs, with rings on the best that it has found within its limits. */
export function searchScatter(
  scene: Scene,
  x: Quantity,
  y: Quantity,
  objectives: readonly string[],
  report: Schemas["SearchReport"],
): PlaneFigure {
  const colour = scene.varied.find(({ name }) => name === "extensions") ?? null;
  const choice = { x, y, logX: false, logY: false, objectives: [], colour };
  const figure = paretoScatter(scene, choice, rivalryOf([], []));
  const marks = new Map(
    figure.series.flatMap((series) => series.marks).map((mark) => [mark.id, mark]),
  );
  const fronts = report.found
    .map(({ points }) => points.flatMap((id) => marks.get(id) ?? []).sort((a, b) => a.x - b.x))
    .filter((front) => front.length > 0);
  const corner = x.better === "lower" ? "end" : "start";
  const verdict = report.verdict === "optimal" ? "Optimal" : "Best found";
  return {
    ...figure,
    fronts,
    frontName: verdict,
    staircase: objectives.length === 2 ? corner : null,
    notes: [`${verdict} for the ${report.question}. ${report.summary}`, ...figure.notes],
  };
}
