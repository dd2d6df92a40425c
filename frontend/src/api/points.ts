import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, POLL_MS, unwrap } from "./client";
import { isLive } from "./studies";
import type { PointDetail, PointRow, Schemas, StudySummary } from "./types";

export type ExportRequest = Schemas["ExportRequest"];
export type ExportFormat = NonNullable<ExportRequest["format"]>;

interface StudyRows {
  revision: number;
  rows: PointRow[];
}

async function rowsSince(study_id: string, before: StudyRows, signal: AbortSignal) {
  const changed: PointRow[][] = [];
  let { revision } = before;
  let total = 0;
  for (let more = true; more;) {
    const params = { path: { study_id }, query: { since: revision } };
    const part = await unwrap(api.GET("/api/v1/studies/{study_id}/table", { params, signal }));
    changed.push(part.rows as PointRow[]);
    ({ revision, more, total } = part);
  }
  if (before.revision === revision) return { found: before, total };
  const rows = new Map([...before.rows, ...changed.flat()].map((row) => [row.id, row]));
  return { found: { revision, rows: [...rows.values()].sort((a, b) => a.id - b.id) }, total };
}

/** A study's rows. Each refresh fetches only what changed, and keeps the other row objects. */
export function rowsQuery(study: StudySummary) {
  return queryOptions({
    queryKey: ["rows", study.id],
    structuralSharing: false,
    async queryFn({ client, queryKey, signal }): Promise<StudyRows> {
      const none = { revision: 0, rows: [] };
      const before = client.getQueryData<StudyRows>(queryKey) ?? none;
      const { found, total } = await rowsSince(study.id, before, signal);
      const someWereRemoved = found.rows.length > total;
      return someWereRemoved ? (await rowsSince(study.id, none, signal)).found : found;
    },
    refetchInterval({ state }) {
      const behind = state.data !== undefined && state.data.revision < study.revision;
      return behind ? POLL_MS / 4 : isLive(study) && 2 * POLL_MS;
    },
  });
}

export const isOpen = ({ status }: { status: string }) =>
  ["waiting", "queued", "running"].includes(status);

export function usePoint(id: number) {
  return useQuery({
    queryKey: ["point", id],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/points/{point_id}", { params: { path: { point_id: id } } }),
      ) as Promise<PointDetail>,
    refetchInterval: ({ state: { data } }) =>
      data && [data, ...data.steps].some(isOpen) ? POLL_MS : false,
  });
}

export function exportPoints(body: ExportRequest): Promise<Blob> {
  return unwrap(api.POST("/api/v1/exports", { body, parseAs: "blob" }));
}

export function readQuestion(text: string) {
  return unwrap(api.GET("/api/v1/questions", { params: { query: { text } } }));
}
