/** The points whose ratios wait for a baseline that could be measured. */
import type { Baselines } from "./baselines";
import { hasValue, type Metric, type Point, whyMissing } from "./point";

export interface Lack {
  point: Point;
  /** Whether it has no baseline, rather than one on which less was measured. */
  whole: boolean;
  why: () => string;
}

export function lacking(
  points: readonly Point[],
  baselines: Baselines,
  metrics: readonly Metric[],
): Lack[] {
  const compared = metrics.filter(({ ratios }) => ratios.length > 0);
  return points.flatMap((point): Lack[] => {
    const base = baselines.of(point);
    if (!base) return [{ point, whole: true, why: () => baselines.whyNone(point) }];
    if (base.status !== "done") return [];
    const metric = compared.find(({ name }) => hasValue(point, name) && !hasValue(base, name));
    if (!metric) return [];
    const why = () =>
      `its baseline #${base.id} has no value for ${metric.title}: ${whyMissing(base, metric.name)}`;
    return [{ point, whole: false, why }];
  });
}
