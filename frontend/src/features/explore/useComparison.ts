/** From the address to the baselines, and to every metric and ratio that the points have. */
import { useMemo } from "react";
import { type BaselineChoice, chooseBaselines } from "@/analysis/baselines";
import { metricColumn, ratioColumns } from "@/analysis/columns";
import { decodeIds } from "@/analysis/idRanges";
import type { Input } from "@/analysis/inputs";
import { hasValue, isPending, type Point } from "@/analysis/point";
import type { Catalog } from "@/api/types";
import { list, useUrl } from "@/ui/useUrl";

/** These have a column while points are still being measured. */
const AWAITED = ["cycles", "area_kge", "fmax_mhz", "energy_nj", "memory_bytes"];
const AWAITED_OF_A_DEVICE = [
  "area_kge",
  "fmax_mhz",
  "memory_bytes",
  "average_power_uw",
  "duty_cycle",
];

/** Less whatever the address names that is not here, so that exports get the choice that is shown. */
function useChoice(points: readonly Point[], inputs: readonly Input[]): BaselineChoice {
  const [params] = useUrl();
  const [base, pin, within] = [params.get("base"), params.get("pin"), params.get("within")];
  const everywhere = params.has("everywhere");
  return useMemo(() => {
    const pinned = decodeIds(pin ?? "");
    const splits = list(within) ?? [];
    return {
      baseline: points.find(({ id }) => String(id) === base)?.id ?? null,
      pinned: points.filter(({ id }) => pinned.has(id)).map(({ id }) => id),
      within: inputs
        .filter(({ name, role }) => role === "design" && splits.includes(name))
        .map(({ name }) => name),
      everywhere,
    };
  }, [points, inputs, base, pin, within, everywhere]);
}

export function useComparison(
  points: readonly Point[],
  inputs: readonly Input[],
  declared: Catalog["metrics"],
) {
  const choice = useChoice(points, inputs);
  const metrics = useMemo(() => {
    const pending = points.find(isPending);
    const usual = pending?.device ? AWAITED_OF_A_DEVICE : AWAITED;
    const awaited = pending ? usual : [];
    return Object.values(declared).filter(
      ({ name }) => awaited.includes(name) || points.some((point) => hasValue(point, name)),
    );
  }, [points, declared]);

  return useMemo(() => {
    const baselines = chooseBaselines(points, inputs, choice);
    // Ratios say nothing where every point is its own baseline, or where none has one.
    const comparable =
      points.some((point) => baselines.of(point)) &&
      points.some((point) => baselines.of(point) !== point);
    const all = metrics.map(metricColumn);
    if (comparable) all.push(...ratioColumns(baselines, metrics));
    const quantities = new Map(all.map((quantity) => [quantity.key, quantity]));
    return { choice, metrics, baselines, comparable, quantities };
  }, [points, inputs, metrics, choice]);
}
