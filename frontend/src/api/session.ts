import { type QueryClient, useQuery } from "@tanstack/react-query";
import { api, setCsrfToken, unwrap } from "./client";
import type { Schemas } from "./types";

const KEY = ["session"];

/** All tabs share one cookie, so a login or logout in one is that of all. */
const tabs = new BroadcastChannel("ibex-dse-session");

export const tellOtherTabs = () => tabs.postMessage(null);

export function followOtherTabs(client: QueryClient): void {
  tabs.onmessage = () => void client.invalidateQueries({ queryKey: KEY });
}

export function useSession() {
  return useQuery({
    queryKey: KEY,
    staleTime: 60_000,
    refetchOnWindowFocus: "always",
    async queryFn({ client }) {
      const session = await unwrap(api.GET("/api/v1/session"));
      setCsrfToken(session.csrf_token);
      // Whatever the last user of this tab could see must not show to the next.
      const before = client.getQueryData<Schemas["Session"]>(KEY);
      if (before && before.user?.name !== session.user?.name) {
        client.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== KEY[0] });
      }
      return session;
    },
  });
}

/** What to offer. The server decides what is allowed. */
export function useRights() {
  const { accounts = false, user = null } = useSession().data ?? {};
  const role = accounts ? user?.role : "admin";
  return {
    accounts,
    user,
    isAdmin: role === "admin",
    canSubmit: role === "admin" || role === "member",
  };
}
