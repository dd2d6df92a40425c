import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";
import { type Declared, STUDY } from "@/analysis/inputs";
import { type Point, toPoint } from "@/analysis/point";
import { useCatalog } from "@/api/catalog";
import { rowsQuery } from "@/api/points";
import type { PointRow, StudySummary } from "@/api/types";

const converted = new WeakMap<PointRow, { declared: Declared; point: Point }>();

function pointOf(row: PointRow, declared: Declared): Point {
  const known = converted.get(row);
  if (known?.declared === declared) return known.point;
  const point = toPoint(row, declared);
  converted.set(row, { declared, point });
  return point;
}

function combine(results: UseQueryResult<{ rows: PointRow[] }>[]) {
  return {
    lists: results.map(({ data }) => data?.rows),
    error: results.find(({ error }) => error)?.error ?? null,
  };
}

/** The live points of some studies. With several, each point has its study as one more input. */
export function usePoints(studies: readonly StudySummary[]) {
  const { lists, error } = useQueries({ queries: studies.map(rowsQuery), combine });
  const declared = useCatalog().data?.inputs;
  const names = JSON.stringify(studies.map(({ name }) => name));
  const points = useMemo(() => {
    if (!declared || lists.some((rows) => !rows)) return undefined;
    const titles = JSON.parse(names) as string[];
    return lists.flatMap((rows = [], index) => {
      const points = rows.map((row) => pointOf(row, declared));
      if (lists.length === 1) return points;
      const name = titles[index] ?? "";
      const study = titles.indexOf(name) === index ? name : `${name} (${index + 1})`;
      return points.map((point) => ({
        ...point,
        inputs: { ...point.inputs, [STUDY.name]: study },
      }));
    });
  }, [lists, names, declared]);
  return { points, error };
}
