import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "./client";

export function useCatalog() {
  return useQuery({
    queryKey: ["catalog"],
    queryFn: () => unwrap(api.GET("/api/v1/catalog")),
    staleTime: 60_000,
  });
}

export function useExamples() {
  return useQuery({
    queryKey: ["examples"],
    queryFn: () => unwrap(api.GET("/api/v1/examples")),
    staleTime: Infinity,
  });
}
