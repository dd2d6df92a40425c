import { useQuery } from "@tanstack/react-query";
import { api, POLL_MS, unwrap } from "./client";

const KEPT_CHARACTERS = 400_000;

interface Log {
  text: string;
  offset: number;
  ended: boolean;
  cut: boolean;
}

/** A step's log, growing while the step runs. Of a very long one, only the end is kept. */
export function useLog(key: string) {
  return useQuery({
    queryKey: ["log", key],
    gcTime: 0,
    async queryFn({ client, queryKey }): Promise<Log> {
      let log = client.getQueryData<Log>(queryKey) ?? {
        text: "",
        offset: 0,
        ended: false,
        cut: false,
      };
      for (let grew = true; grew;) {
        const params = { path: { key }, query: { offset: log.offset } };
        const { text, start, offset, ended } = await unwrap(
          api.GET("/api/v1/steps/{key}/log", { params }),
        );
        const whole = start < log.offset ? text : log.text + text;
        const cut = (log.cut && start > 0) || whole.length > KEPT_CHARACTERS;
        grew = !ended && text.length > KEPT_CHARACTERS / 4;
        log = { text: whole.slice(-KEPT_CHARACTERS), offset, ended, cut };
      }
      return log;
    },
    refetchInterval: ({ state }) => !state.data?.ended && POLL_MS,
  });
}

export function artifactUrl(key: string, name: string): string {
  return `/api/v1/steps/${key}/artifacts/${name.split("/").map(encodeURIComponent).join("/")}`;
}
