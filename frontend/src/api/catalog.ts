import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "./client";
import type { Axis, Catalog } from "./types";

export function useCatalog() {
  return useQuery({
    queryKey: ["catalog"],
    queryFn: () => unwrap(api.GET("/api/v1/catalog")),
    staleTime: 60_000,
  });
}

/** The axes in one part of a form that have no widget of their own. */
export function axesOf(catalog: Catalog, part: Axis["part"]): Axis[] {
  return Object.values(catalog.axes).filter((axis) => axis.part === part && axis.kind !== "own");
}

export function useExamples() {
  return useQuery({
    queryKey: ["examples"],
    queryFn: () => unwrap(api.GET("/api/v1/examples")),
    staleTime: Infinity,
  });
}
