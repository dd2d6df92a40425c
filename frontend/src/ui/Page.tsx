import { Box, Card, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface PageProps {
  title: string;
  above?: ReactNode;
  badges?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  /** Forms and short lists read better when they do not span a wide screen. */
  narrow?: boolean;
  children: ReactNode;
}

export function Page({ title, above, badges, lead, actions, narrow, children }: PageProps) {
  useDocumentTitle(`${title} · ibex-dse`);
  return (
    <Stack gap="sm" maw={narrow ? 1320 : undefined} mx="auto">
      <Group justify="space-between" align="flex-start">
        <Box flex="1 1 360px" miw={0}>
          {above}
          <Group gap="xs" mih={36}>
            <Title order={1}>{title}</Title>
            {badges}
          </Group>
          {lead && (
            <Text component="div" c="dimmed" size="sm" className="wrap-anywhere">
              {lead}
            </Text>
          )}
        </Box>
        <Group gap="xs" maw="100%">
          {actions}
        </Group>
      </Group>
      {children}
    </Stack>
  );
}

interface SectionProps {
  title: string;
  help?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, help, actions, children }: SectionProps) {
  return (
    <Card component="section" aria-label={title} miw={0}>
      <Group justify="space-between" align="flex-start" mb="sm">
        <Box flex="1 1 12rem" miw={0}>
          <Title order={2}>{title}</Title>
          {help && (
            <Text size="xs" c="dimmed">
              {help}
            </Text>
          )}
        </Box>
        {actions}
      </Group>
      {children}
    </Card>
  );
}
