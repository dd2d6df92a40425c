import { Card, PasswordInput, Text, TextInput, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { api, unwrap } from "@/api/client";
import { tellOtherTabs } from "@/api/session";
import { useAction } from "@/api/useAction";
import { Form, text } from "@/ui/Form";

/** Stands in for whichever page was asked for, so the address survives logging in. */
export function LoginPage() {
  useDocumentTitle("Log in · ibex-dse");
  const logIn = useAction(
    async (fields: FormData) => {
      await unwrap(
        api.POST("/api/v1/session", {
          body: { name: text(fields, "name"), password: text(fields, "password") },
        }),
      );
      tellOtherTabs();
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
