import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, POLL_MS, unwrap } from "./client";
import { isLive, studyPath } from "./studies";
import type { Schemas, StudyDetail } from "./types";

const getSuggestion = (id: string) =>
  unwrap(api.GET("/api/v1/studies/{study_id}/suggestions", studyPath(id)));

export type Suggestion = Awaited<ReturnType<typeof getSuggestion>>;
export type Proposal = Suggestion["proposals"][number];
export type Standing = NonNullable<Proposal["standing"]>;
export type SuggestedInstruction = Schemas["SuggestedInstruction"];

export function useSuggestion(study: StudyDetail) {
  return useQuery({
    queryKey: ["study", study.id, "suggestions", study.status, study.revision],
    queryFn: () => getSuggestion(study.id),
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
