/** From a study's points and the address to what is on screen. Each stage is memoised apart. */
import { useMemo } from "react";
import { chooseBaselines, defaultWithin } from "@/analysis/baseline";
import { type Column, inputColumn, metricColumn, relativeColumns } from "@/analysis/columns";
import { decodeLimit, shortfall } from "@/analysis/constraints";
import { filterPoints, sortPoints } from "@/analysis/filter";
import { decodeIds } from "@/analysis/idRanges";
import { isHardware } from "@/analysis/inputs";
import { inputKeys, labelOf, telling, varying } from "@/analysis/labels";
import { isPending, type Metric, type Point } from "@/analysis/point";
import { useUrl } from "@/ui/useUrl";

export const FACET = "f.";

// prettier-ignore
const USUAL_COLUMNS = [
  "coremark_per_mhz", "cycles", "speedup", "area_kge", "area_overhead", "luts", "lut_overhead", "ffs",
  "fmax_mhz", "energy_nj", "energy_saved", "memory_bytes", "memory_saved", "die_area_um2", "closed_mhz",
];
/** What a reader needs to know of the points on screen, where they all share it. */
// prettier-ignore
const CONTEXT = [
  "algorithm", "operation", "implementation", "workload", "technology", "method", "clock_mhz",
];
const AWAITED = ["cycles", "area_kge", "fmax_mhz", "energy_nj", "memory_bytes"];

export const list = (text: string | null) => text?.split(",").filter(Boolean);

function useQuantities(
  points: readonly Point[],
  metrics: readonly Metric[],
  keys: string[],
  nameKeys: string[],
) {
  const [params] = useUrl();
  const [anchor, pinned, withinText] = ["base", "pin", "within"].map((name) => params.get(name));
  const measured = useMemo(() => {
    const awaited = points.some(isPending) ? AWAITED : [];
    const known = (name: string) => points.some((point) => (point.metrics[name] ?? null) !== null);
    return metrics.filter(({ name }) => awaited.includes(name) || known(name)).map(metricColumn);
  }, [points, metrics]);

  return useMemo(() => {
    const within = list(withinText ?? null) ?? defaultWithin(nameKeys);
    const baselines = chooseBaselines(points, keys, {
      anchor: anchor ? Number(anchor) : null,
      pinned: decodeIds(pinned ?? ""),
      within,
    });
    const comparable = baselines.groups.some(({ members }) => members.length > 1);
    const all = [...measured, ...(comparable ? relativeColumns(baselines, measured) : [])];
    return { baselines, within, comparable, quantities: new Map(all.map((c) => [c.key, c])) };
  }, [points, keys, nameKeys, measured, anchor, pinned, withinText]);
}

export function useExploration(points: readonly Point[], metrics: readonly Metric[]) {
  const [params, change] = useUrl();
  const { allKeys, keys, nameKeys } = useMemo(() => {
    const allKeys = inputKeys(points);
    const keys = varying(points, allKeys);
    const nameKeys = telling(points, keys);
    return { allKeys, keys, nameKeys: nameKeys.length ? nameKeys : ["algorithm", "core"] };
  }, [points]);
  const compared = useQuantities(points, metrics, keys, nameKeys);
  const { quantities } = compared;

  const columns = useMemo(() => {
    const all: Column[] = [...allKeys.map(inputColumn), ...quantities.values()];
    return new Map(all.map((column) => [column.key, column]));
  }, [allKeys, quantities]);
  const chosenColumns = params.get("cols");
  const shownColumns = useMemo(() => {
    const inputs = keys.filter(
      (key) => nameKeys.includes(key) || ["implementation", "method", "study"].includes(key),
    );
    const usual = [...(inputs.length ? inputs : nameKeys), ...USUAL_COLUMNS];
    return (list(chosenColumns) ?? usual).flatMap((key) => columns.get(key) ?? []);
  }, [columns, chosenColumns, keys, nameKeys]);

  const selection = params.get("sel") ?? "";
  const selected = useMemo(() => decodeIds(selection), [selection]);
  const only = params.has("only") && selected.size > 0 ? selected : undefined;
  const search = params.get("q") ?? "";
  const facetText = new URLSearchParams(
    [...params].filter(([key]) => key.startsWith(FACET)),
  ).toString();
  const facets = useMemo(() => {
    const chosen = new URLSearchParams(facetText);
    return new Map([...chosen.keys()].map((key) => [key.slice(FACET.length), chosen.getAll(key)]));
  }, [facetText]);
  const candidates = useMemo(
    () => filterPoints(points, search, facets).filter(({ id }) => only?.has(id) ?? true),
    [points, search, facets, only],
  );

  const limitText = params.get("where");
  const limits = useMemo(() => list(limitText)?.flatMap(decodeLimit) ?? [], [limitText]);
  const sort = params.get("sort") ?? "";
  const shown = useMemo(() => {
    const feasible = candidates.filter((point) => shortfall(point, limits, quantities) === 0);
    const column = columns.get(sort.replace(/^-/, ""));
    return column ? sortPoints(feasible, column, sort.startsWith("-")) : feasible;
  }, [candidates, limits, quantities, columns, sort]);

  const scene = useMemo(() => ({ all: points, points: shown, keys }), [points, shown, keys]);
  const context = useMemo(() => {
    const stated = allKeys.filter((key) => CONTEXT.includes(key) || isHardware(key));
    const differing = varying(
      shown,
      stated.filter((key) => keys.includes(key)),
    );
    return shown[0]
      ? labelOf(
          shown[0],
          stated.filter((key) => !differing.includes(key)),
        )
      : "";
  }, [shown, allKeys, keys]);
  const byId = useMemo(() => new Map(points.map((point) => [point.id, point])), [points]);
  const name = (point: Point) => labelOf(point, nameKeys) || "default";
  // prettier-ignore
  return {
    ...compared, params, change, points, byId, allKeys, keys, nameKeys, name, columns, shownColumns,
    selected, search, facets, candidates, limits, sort, shown, scene, context,
  };
}

export type Exploration = ReturnType<typeof useExploration>;
