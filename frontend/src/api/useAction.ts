import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";

interface Options<Result> {
  /** The caller shows the error in place, so no notification is raised. */
  inline?: boolean;
  then?: (result: Result) => unknown;
}

/**
 * A change on the server, after which everything under the `stale` keys is fetched again. Asking
 * again while it is under way, as a double click does, does nothing, unless it is for another name.
 */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  stale: string[],
  { inline, then }: Options<Result> = {},
) {
  const client = useQueryClient();
  // The mutation's own `isPending` would show only after the next render.
  const underWay = useRef(new Set<string>());
  const nameOf = (input: Input) => (typeof input === "string" ? input : "");
  const mutation = useMutation({
    mutationFn: act,
    meta: { inline },
    async onSuccess(result) {
      await Promise.all(stale.map((key) => client.invalidateQueries({ queryKey: [key] })));
      await then?.(result);
    },
    onSettled: (_result, _error, input) => void underWay.current.delete(nameOf(input)),
  });
  const mutate = (input: Input) => {
    if (underWay.current.has(nameOf(input))) return;
    underWay.current.add(nameOf(input));
    mutation.mutate(input);
  };
  return { ...mutation, mutate } as typeof mutation;
}
