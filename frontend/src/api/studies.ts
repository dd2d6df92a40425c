import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { api, POLL_MS, unwrap } from "./client";
import type { StudyInput, StudySummary } from "./types";

export const studyPath = (id: string) => ({ params: { path: { study_id: id } } });

export const isLive = ({ status }: Pick<StudySummary, "status">) => status !== "done";

export function studyQuery(id: string) {
  return queryOptions({
    queryKey: ["study", id],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}", studyPath(id))),
    refetchInterval: ({ state }) => (state.data && isLive(state.data) ? POLL_MS : false),
  });
}

export const useStudy = (id: string) => useQuery(studyQuery(id));

export function useStudies(query: { q: string; limit: number; offset: number }) {
  return useQuery({
    queryKey: ["studies", query],
    queryFn: () => unwrap(api.GET("/api/v1/studies", { params: { query } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.items.some(isLive) ? 2 * POLL_MS : false),
  });
}

export function useProgress(study: StudySummary) {
  return useQuery({
    queryKey: ["study", study.id, "progress", study.status],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/progress", studyPath(study.id))),
    placeholderData: keepPreviousData,
    refetchInterval: isLive(study) && POLL_MS,
  });
}

export function createStudy(body: StudyInput, idempotencyKey?: string) {
  const header = { "idempotency-key": idempotencyKey };
  return unwrap(api.POST("/api/v1/studies", { body, params: { header } }));
}

export function measureBaselines(study: string, pointIds: number[]) {
  const body = { point_ids: pointIds };
  return unwrap(api.POST("/api/v1/studies/{study_id}/baselines", { ...studyPath(study), body }));
}

/** A study file goes as bytes, since only the server knows how to turn them into text. */
export function parseStudyFile(file: File) {
  return unwrap(
    api.POST("/api/v1/studies/parse", {
      body: file as never,
      bodySerializer: (body) => body,
      headers: { "Content-Type": "application/octet-stream" },
    }),
  );
}
