import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";
import { type Point, toPoint } from "@/analysis/point";
import { rowsQuery } from "@/api/points";
import type { PointRow, StudySummary } from "@/api/types";

const converted = new WeakMap<PointRow, Point>();

function pointOf(row: PointRow): Point {
  const point = converted.get(row) ?? toPoint(row);
  converted.set(row, point);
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
  const names = JSON.stringify(studies.map(({ name }) => name));
  const points = useMemo(() => {
    if (lists.some((rows) => !rows)) return undefined;
    const titles = JSON.parse(names) as string[];
    return lists.flatMap((rows = [], index) => {
      const points = rows.map(pointOf);
      if (lists.length === 1) return points;
      const name = titles[index] ?? "";
      const study = titles.indexOf(name) === index ? name : `${name} (${index + 1})`;
      return points.map((point) => ({ ...point, inputs: { ...point.inputs, study } }));
    });
  }, [lists, names]);
  return { points, error };
}
