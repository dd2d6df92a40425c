import { useCallback } from "react";
import { useNavigate, useSearchParams } from "react-router";

export type UrlChanges = Record<string, string | readonly string[] | null>;
export type ChangeUrl = (changes: UrlChanges, history?: "push" | "replace") => void;

/** The query string as state. Changes merge into the address as it is now, so none is lost. */
export function useUrl(): [URLSearchParams, ChangeUrl] {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const change = useCallback<ChangeUrl>(
    (changes, history = "replace") => {
      const next = new URLSearchParams(window.location.search);
      for (const [key, value] of Object.entries(changes)) {
        next.delete(key);
        for (const item of [value ?? []].flat()) next.append(key, item);
      }
      void navigate(
        { search: next.toString() },
        { replace: history === "replace", preventScrollReset: true, flushSync: true },
      );
    },
    [navigate],
  );
  return [params, change];
}

/** A parameter that holds names with commas between them. */
export const list = (text: string | null) => text?.split(",").filter(Boolean);
