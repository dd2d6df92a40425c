import { SimpleGrid } from "@mantine/core";
import type { ComponentProps } from "react";
import { Fold } from "@/ui/Fold";

/** A grid of fields that few studies need. */
export function More({ children, ...fold }: ComponentProps<typeof Fold>) {
  return (
    <Fold {...fold}>
      <SimpleGrid cols={{ base: 1, md: 3 }} verticalSpacing="xs">
        {children}
      </SimpleGrid>
    </Fold>
  );
}
