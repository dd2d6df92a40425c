import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, isRefusal, POLL_MS, unwrap } from "@/api/client";
import { studyPath } from "@/api/studies";
import type { Preview, Schemas, StudyDetail } from "@/api/types";
import { type Draft, toStudy, whatIsMissing } from "./draft";

export type AnyPreview = Preview | Schemas["AdditionPreview"];

/** What the draft would run: by itself, or beyond what the study that it extends has. */
export function usePreview(draft: Draft, extending: StudyDetail | undefined) {
  const { paper, sweep } = toStudy(draft);
  return useQuery({
    queryKey: ["preview", extending?.id, paper, sweep],
    queryFn({ signal }): Promise<AnyPreview> {
      if (!extending) {
        return unwrap(api.POST("/api/v1/studies/preview", { body: { paper, sweep }, signal }));
      }
      const request = { ...studyPath(extending.id), body: { sweep }, signal };
      return unwrap(api.POST("/api/v1/studies/{study_id}/sweeps/preview", request));
    },
    enabled: !whatIsMissing(draft),
    placeholderData: keepPreviousData,
    gcTime: 0,
    // A server that is being restarted answers again by itself.
    refetchInterval: ({ state: { error } }) => error !== null && !isRefusal(error) && 2 * POLL_MS,
  });
}
