import { Card, PasswordInput, Text, TextInput, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useQueryClient } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Form, text } from "@/ui/Form";

/** Stands in for whichever page was asked for, so the address survives logging in. */
export function LoginPage() {
  useDocumentTitle("Log in · ibex-dse");
  const client = useQueryClient();
  const logIn = useAction(
    async (fields: FormData) => {
      await unwrap(
        api.POST("/api/v1/session", {
          body: { name: text(fields, "name"), password: text(fields, "password") },
        }),
      );
      // Whatever the last user of this tab could see must not show to this one.
      client.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "session" });
    },
    ["session"],
    { inline: true },
  );
  return (
    <Card maw={380} mx="auto" mt="12vh" p="xl">
      <Title order={1} mb="md">
        Log in
      </Title>
      <Form action={logIn} verb="Log in">
        <TextInput
          name="name"
          label="Name"
          autoComplete="username"
          autoCapitalize="none"
          required
          autoFocus
        />
        <PasswordInput name="password" label="Password" autoComplete="current-password" required />
      </Form>
      <Text size="xs" c="dimmed" mt="md">
        No account, or a forgotten password? Ask your lab's admin.
      </Text>
    </Card>
  );
}
