import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, POLL_MS, unwrap } from "./client";
import { isLive, studyPath } from "./studies";
import type { Schemas, StudyDetail } from "./types";

export type Search = Schemas["Search"];
export type SearchReport = Schemas["SearchReport"];
export type Budget = Schemas["Budget-Input"];

export function useSearch(study: StudyDetail) {
  return useQuery({
    queryKey: ["study", study.id, "search", study.status, study.revision],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/search", studyPath(study.id))),
    placeholderData: keepPreviousData,
    refetchInterval: isLive(study) && 3 * POLL_MS,
  });
}

export const stopSearch = (id: string) =>
  unwrap(api.POST("/api/v1/studies/{study_id}/search/stop", studyPath(id)));

export const setBudget = (id: string, body: Budget) =>
  unwrap(api.PUT("/api/v1/studies/{study_id}/search/budget", { ...studyPath(id), body }));
