import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "./client";

/** Lengths are nanometres from the die's lower left corner; a cell is left, bottom, width, height. */
export interface Picture {
  width: number;
  height: number;
  blocks: Record<string, [number, number, number, number][]>;
}

export function useLayoutSupport() {
  return useQuery({
    queryKey: ["layout-support"],
    queryFn: () => unwrap(api.GET("/api/v1/layouts/support")),
    refetchInterval: ({ state }) => Boolean(state.data?.problem) && 10_000,
  });
}

export function usePicture(key: string) {
  const params = { path: { key, name: "picture.json" } };
  return useQuery({
    queryKey: ["picture", key],
    staleTime: Infinity,
    async queryFn() {
      const route = "/api/v1/steps/{key}/artifacts/{name}";
      return JSON.parse(await unwrap(api.GET(route, { params, parseAs: "text" }))) as Picture;
    },
  });
}
