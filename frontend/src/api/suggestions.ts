import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, POLL_MS, unwrap } from "./client";
import { isLive, studyPath } from "./studies";
import type { Schemas, StudyDetail } from "./types";

export type Suggestion = Schemas["Suggestion"];
export type Proposal = Schemas["Proposal"];
export type Standing = Schemas["Standing"];
export type SuggestedInstruction = Schemas["SuggestedInstruction"];

export function useSuggestion(study: StudyDetail) {
  return useQuery({
    queryKey: ["study", study.id, "suggestions", study.status, study.revision],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/suggestions", studyPath(study.id))),
    placeholderData: keepPreviousData,
    refetchInterval: isLive(study) && 3 * POLL_MS,
  });
}

export const suggestFor = (point_id: number, instructions: number) =>
  unwrap(
    api.POST("/api/v1/points/{point_id}/suggestions", {
      params: { path: { point_id } },
      body: { instructions },
    }),
  );

export const keepProposal = (study_id: string, number: number, name: string) =>
  unwrap(
    api.POST("/api/v1/studies/{study_id}/suggestions/{number}/keep", {
      params: { path: { study_id, number } },
      body: { name },
    }),
  );
