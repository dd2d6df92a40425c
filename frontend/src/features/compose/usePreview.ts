import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { api, isRefusal, POLL_MS, unwrap } from "@/api/client";
import { studyPath } from "@/api/studies";
import type { Preview, Schemas, StudyDetail } from "@/api/types";
import { type Draft, toStudy, whatIsMissing } from "./draft";

export type AnyPreview = Preview | Schemas["AdditionPreview"];

/** What the draft would run: by itself, or beyond what the study that it extends has. */
export function usePreview(draft: Draft, extending: StudyDetail | undefined) {
  const { paper, search, scenario, sweep } = toStudy(draft);
  return useQuery({
    queryKey: ["preview", extending?.id, paper, search, scenario, sweep],
    queryFn({ signal }): Promise<AnyPreview> {
      if (!extending) {
        return unwrap(
          api.POST("/api/v1/studies/preview", { body: { paper, search, scenario, sweep }, signal }),
        );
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

const LONG_SECONDS = 30 * 60;
const MANY_SYNTHESES = 48;

/** By the estimate; or, until there is one, by its syntheses. A grid past the limit is refused for that. */
export function takesLong({ data, error }: UseQueryResult<AnyPreview>): boolean {
  if (error) return error.message.includes("[search]");
  const syntheses = data?.steps.find(({ kind }) => kind === "synthesise");
  const many = (syntheses?.total ?? 0) - (syntheses?.cached ?? 0) > MANY_SYNTHESES;
  return many || (data?.estimated_seconds ?? 0) > LONG_SECONDS;
}
