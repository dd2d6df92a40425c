import {
  Alert,
  Button,
  Grid,
  Group,
  NumberInput,
  PasswordInput,
  Stack,
  TextInput,
} from "@mantine/core";
import { IconLockOpen } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { formatDate, humanise } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import { useAction } from "@/api/useAction";
import { confirmThen } from "@/ui/confirm";
import { CopyBlock } from "@/ui/CopyBlock";
import { Form, number, text } from "@/ui/Form";
import { Page, Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { Empty, Loaded } from "@/ui/states";
import { diskText, queuedText, SHORTEST_PASSWORD } from "./usage";

function Password() {
  const [changes, setChanges] = useState(0);
  const change = useAction(
    async (fields: FormData) => {
      const body = { current_password: text(fields, "current"), new_password: text(fields, "new") };
      if (body.new_password !== text(fields, "again"))
        throw new Error("The two new passwords differ.");
      await unwrap(api.PUT("/api/v1/session/password", { body }));
    },
    ["session"],
    { inline: true, then: () => setChanges(changes + 1) },
  );
  return (
    <Section title="Password" help="Changing it logs out your other browsers.">
      <Form key={changes} action={change} verb="Change password">
        <PasswordInput
          name="current"
          label="Current password"
          autoComplete="current-password"
          required
        />
        <PasswordInput
          name="new"
          label="New password"
          description={`At least ${SHORTEST_PASSWORD} characters.`}
          minLength={SHORTEST_PASSWORD}
          autoComplete="new-password"
          required
        />
        <PasswordInput
          name="again"
          label="New password again"
          autoComplete="new-password"
          required
        />
        {change.isSuccess && <Alert color="teal">Your password is changed.</Alert>}
      </Form>
    </Section>
  );
}

function Tokens() {
  const tokens = useQuery({
    queryKey: ["tokens"],
    queryFn: () => unwrap(api.GET("/api/v1/tokens")),
  });
  const issue = useAction(
    (fields: FormData) =>
      unwrap(
        api.POST("/api/v1/tokens", {
          body: { name: text(fields, "name"), expires_in_days: number(fields, "days") },
        }),
      ),
    ["tokens"],
    { inline: true },
  );
  const revoke = useAction(
    (token_id: string) =>
      unwrap(api.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id } } })),
    ["tokens"],
    { then: issue.reset },
  );
  const revokeButton = ({ id, name }: { id: string; name: string }) => (
    <Button
      size="compact-xs"
      variant="subtle"
      color="red"
      aria-label={`Revoke ${name}`}
      onClick={() =>
        confirmThen(
          "Revoke this token?",
          `Scripts that use "${name}" will be refused from now on.`,
          "Revoke",
          () => revoke.mutate(id),
        )
      }
    >
      Revoke
    </Button>
  );
  return (
    <Section title="API tokens" help="A token lets a script, or ibex-dse run --server, act as you.">
      <Stack>
        <Loaded query={tokens} what="your tokens">
          {(rows) => (
            <SimpleTable
              label="Tokens"
              rows={rows}
              empty="You have none."
              right={["Action"]}
              columns={{
                Name: ({ name }) => <span className="wrap-anywhere">{name}</span>,
                Created: ({ created_at }) => formatDate(created_at),
                Expires: ({ expires_at }) => (expires_at ? formatDate(expires_at) : "Never"),
                Action: revokeButton,
              }}
            />
          )}
        </Loaded>
        {issue.data && (
          <Alert color="teal" title="Copy it now: it is shown only once">
            <CopyBlock text={issue.data.token} label="New token" />
          </Alert>
        )}
        <Form key={issue.data?.id} action={issue} verb="Create a token">
          <Group grow>
            <TextInput name="name" label="What it is for" maxLength={100} required />
            <NumberInput
              name="days"
              label="Days until it expires"
              placeholder="Never"
              min={1}
              allowDecimal={false}
            />
          </Group>
        </Form>
      </Stack>
    </Section>
  );
}

export function NoAccounts() {
  return (
    <Empty icon={IconLockOpen} title="This server needs no login">
      It answers only on this machine. Start it with IBEX_DSE_ACCOUNTS=true to have accounts.
    </Empty>
  );
}

export function AccountPage() {
  const { user } = useRights();
  if (!user) return <NoAccounts />;
  return (
    <Page
      narrow
      title={user.name}
      lead={`${humanise(user.role)} · queued points: ${queuedText(user)} · disk: ${diskText(user)}`}
    >
      <Grid gutter="sm">
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Password />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Tokens />
        </Grid.Col>
      </Grid>
    </Page>
  );
}
