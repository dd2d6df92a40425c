import createClient from "openapi-fetch";
import type { components, paths } from "./schema.gen";

export const POLL_MS = 1000;

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server could not be reached. */
    readonly status: number,
    readonly problems: components["schemas"]["Problem"][] = [],
  ) {
    super(message);
  }
}

/** The server understood and said no, so asking again would not help. */
export const isRefusal = (error: Error) =>
  error instanceof ApiError && error.status >= 400 && error.status < 500;

let csrfToken: string | null = null;

export function setCsrfToken(token: string | null): void {
  csrfToken = token;
}

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    if (csrfToken && request.method !== "GET") request.headers.set("X-CSRF-Token", csrfToken);
  },
  onError: ({ error, request }) =>
    request.signal.aborted && error instanceof Error
      ? error
      : new ApiError("The server does not answer. Is it still running?", 0),
});

/** The body of a reply, or an ApiError in the server's own words. */
export async function unwrap<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call;
  if (response.ok) return data as T;
  const refusal = (error as Partial<components["schemas"]["ErrorReply"]> | undefined)?.error;
  const fallback = `The server answered ${response.status} ${response.statusText}.`;
  throw new ApiError(refusal?.message ?? fallback, response.status, refusal?.problems);
}
