import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError, isRefusal } from "@/api/client";
import { followOtherTabs } from "@/api/session";
import { refusalText } from "@/ui/states";

/** The session may have ended, or be another user's, or the role may have changed. */
function noticeEndedSession(error: Error): void {
  if (error instanceof ApiError && [401, 403].includes(error.status)) {
    void queryClient.invalidateQueries({ queryKey: ["session"] });
  }
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is usually on this machine, so it answers whether or not the browser is online.
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && !isRefusal(error),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => queryKey[0] !== "session" && noticeEndedSession(error),
  }),
  mutationCache: new MutationCache({
    onError(error, _input, _context, { meta }) {
      noticeEndedSession(error);
      if (meta?.inline) return;
      notifications.show({
        color: "red",
        title: "That did not work",
        message: refusalText(error),
        autoClose: 12_000,
        closeButtonProps: { "aria-label": "Close" },
      });
    },
  }),
});

followOtherTabs(queryClient);
