import { useQuery } from "@tanstack/react-query";
import { api, setCsrfToken, unwrap } from "./client";

export function useSession() {
  return useQuery({
    queryKey: ["session"],
    staleTime: 60_000,
    async queryFn() {
      const session = await unwrap(api.GET("/api/v1/session"));
      setCsrfToken(session.csrf_token);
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
