import { useMutation, useQueryClient } from "@tanstack/react-query";

interface Options<Result> {
  /** The caller shows the error in place, so no notification is raised. */
  inline?: boolean;
  then?: (result: Result) => unknown;
}

/** A change on the server, after which everything under the `stale` keys is fetched again. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  stale: string[],
  { inline, then }: Options<Result> = {},
) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: act,
    meta: { inline },
    async onSuccess(result) {
      await Promise.all(stale.map((key) => client.invalidateQueries({ queryKey: [key] })));
      then?.(result);
    },
  });
}
