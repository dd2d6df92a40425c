/** From a study's points and the address to what is on screen. Each stage is memoised apart. */
import { useMemo } from "react";
import { decodeLimit, shortfall } from "@/analysis/best";
import { baselineColumn, type Column, inputColumn } from "@/analysis/columns";
import { facetsOf, filterPoints, searchPoints, sortPoints, wordsOnScreen } from "@/analysis/filter";
import { decodeIds } from "@/analysis/idRanges";
import { type Declared, inputsOf, labelOf } from "@/analysis/inputs";
import { telling, unequal, varying } from "@/analysis/labels";
import type { Metric, Point } from "@/analysis/point";
import { rivalryOf } from "@/analysis/rivals";
import type { Catalog } from "@/api/types";
import { list, useUrl } from "@/ui/useUrl";
import { useComparison } from "./useComparison";

export const FACET = "f.";

/** The table shows these as it does the catalog's headline metrics. */
const ALSO_USUAL = ["ffs", "die_area_um2", "closed_mhz"];

/** Each with the first of its ratios. */
function usualQuantities(metrics: readonly Metric[]): string[] {
  return metrics
    .filter(({ name, headline }) => headline || ALSO_USUAL.includes(name))
    .flatMap(({ name, ratios }) => [name, ...ratios.slice(0, 1).map((ratio) => ratio.name)]);
}

function useInputs(points: readonly Point[], declared: Declared) {
  return useMemo(() => {
    const inputs = inputsOf(points, declared);
    const varied = unequal(points, inputs);
    const told = telling(points, varied);
    const whatRuns = inputs.filter(({ layer }) => layer === "algorithm" || layer === "hardware");
    const naming = told.length ? told : whatRuns;
    const usualInputs = varying(points, varied);
    return {
      inputs,
      varied,
      /** The inputs in a point's label. */
      naming,
      /** Those that have a filter, and a column until the user chooses others. */
      usualInputs,
      allFacets: facetsOf(inputs),
      wordsOf: wordsOnScreen(inputs, [...usualInputs, ...naming]),
    };
  }, [points, declared]);
}

export function useExploration(points: readonly Point[], catalog: Catalog) {
  const [params, change] = useUrl();
  const described = useInputs(points, catalog.inputs);
  const { inputs, varied, naming, usualInputs, allFacets, wordsOf } = described;
  const compared = useComparison(points, inputs, catalog.metrics);
  const { quantities, metrics, baselines } = compared;

  const columns = useMemo(() => {
    const all: Column[] = [...inputs.map(inputColumn), ...quantities.values()];
    return new Map(all.map((column) => [column.key, column]));
  }, [inputs, quantities]);
  const columnText = params.get("cols");
  const chosenColumns = useMemo(() => {
    const first = usualInputs.length ? usualInputs : naming;
    const usual = [...first.map(({ name }) => name), ...usualQuantities(metrics)];
    return (list(columnText) ?? usual).flatMap((key) => columns.get(key) ?? []);
  }, [columns, columnText, usualInputs, naming, metrics]);
  // No ratio shows without its baseline, whichever columns are chosen.
  const shownColumns = useMemo(() => {
    const texts = chosenColumns.filter(({ kind }) => kind === "input");
    const figures = chosenColumns.filter(({ kind }) => kind !== "input");
    if (figures.some(({ kind }) => kind === "relative")) texts.push(baselineColumn(baselines));
    return [...texts, ...figures];
  }, [chosenColumns, baselines]);

  const selection = params.get("sel") ?? "";
  const selected = useMemo(() => decodeIds(selection), [selection]);
  const only = params.has("only") && selected.size > 0 ? selected : undefined;
  const search = params.get("q") ?? "";
  const facetText = new URLSearchParams(
    [...params].filter(([key]) => key.startsWith(FACET)),
  ).toString();
  const facets = useMemo(() => {
    const chosen = new URLSearchParams(facetText);
    const used = allFacets.filter(({ key }) => chosen.has(FACET + key));
    return new Map(used.map((facet) => [facet, chosen.getAll(FACET + facet.key)]));
  }, [allFacets, facetText]);
  const candidates = useMemo(
    () =>
      filterPoints(searchPoints(points, search, wordsOf), facets).filter(
        ({ id }) => only?.has(id) ?? true,
      ),
    [points, search, wordsOf, facets, only],
  );

  const limitText = params.get("where");
  const limits = useMemo(() => list(limitText)?.flatMap(decodeLimit) ?? [], [limitText]);
  const sort = params.get("sort") ?? "";
  const shown = useMemo(() => {
    const feasible = candidates.filter((point) => shortfall(point, limits, quantities) === 0);
    const sortKey = sort.replace(/^-/, "");
    const column = columns.get(sortKey) ?? shownColumns.find(({ key }) => key === sortKey);
    return column ? sortPoints(feasible, column, sort.startsWith("-")) : feasible;
  }, [candidates, limits, quantities, columns, shownColumns, sort]);

  const acrossText = params.get("across");
  const rivalry = useMemo(
    () => rivalryOf(points, varied, list(acrossText)),
    [points, varied, acrossText],
  );
  const scene = useMemo(
    () => ({ all: points, points: shown, inputs, varied }),
    [points, shown, inputs, varied],
  );
  const byId = useMemo(() => new Map(points.map((point) => [point.id, point])), [points]);
  return {
    ...described,
    ...compared,
    params,
    change,
    points,
    byId,
    name: (point: Point) => labelOf(point.inputs, naming) || "default",
    columns,
    chosenColumns,
    shownColumns,
    selected,
    search,
    facets,
    candidates,
    limits,
    sort,
    shown,
    rivalry,
    scene,
  };
}

export type Exploration = ReturnType<typeof useExploration>;
