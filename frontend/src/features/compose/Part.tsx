import { Flex, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";
import type { Catalog } from "@/api/types";
import type { DraftSweep, Edit } from "./draft";

export interface PartProps {
  catalog: Catalog;
  sweep: DraftSweep;
  edit: Edit;
  /** The algorithms of the scenario's calls, which take the place of the sweep's. */
  called?: string[];
  /** It spans a search's space. */
  searched?: boolean;
}

export function Part({
  title,
  help,
  children,
}: {
  title: string;
  help: string;
  children: ReactNode;
}) {
  return (
    <Flex
      role="group"
      aria-label={title}
      gap="md"
      py="md"
      direction={{ base: "column", sm: "row" }}
      style={{ borderTop: "1px solid var(--mantine-color-default-border)" }}
    >
      <Stack gap={2} w={{ sm: 150 }} flex="none">
        <Title order={3}>{title}</Title>
        <Text size="xs" c="dimmed">
          {help}
        </Text>
      </Stack>
      <Stack gap="sm" flex={1} miw={0}>
        {children}
      </Stack>
    </Flex>
  );
}
