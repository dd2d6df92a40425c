import { Button, Group, Stack } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Problem } from "./states";

export const text = (fields: FormData, name: string) => String(fields.get(name) ?? "");

/** Null for a field that was left empty. */
export function number(fields: FormData, name: string): number | null {
  return text(fields, name) === "" ? null : Number(text(fields, name));
}

interface Props<Result> {
  action: UseMutationResult<Result, Error, FormData>;
  verb: string;
  children: ReactNode;
}

/** Named fields that go to an action. They keep what was typed when the server refuses it. */
export function Form<Result>({ action, verb, children }: Props<Result>) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        action.mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack gap="sm">
        {children}
        <Problem title="That did not work" error={action.error} />
        <Group>
          <Button type="submit" loading={action.isPending}>
            {verb}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
