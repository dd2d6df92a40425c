import { Button, SimpleGrid } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

/** Fields that few studies need. They start open when any of them is in use. */
export function More({
  label,
  inUse,
  children,
}: {
  label: string;
  inUse: boolean;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(inUse);
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <div>
      <Button
        size="compact-xs"
        variant="subtle"
        aria-expanded={open}
        leftSection={<Chevron size={14} />}
        onClick={() => setOpen(!open)}
      >
        {label}
      </Button>
      {open && (
        <SimpleGrid cols={{ base: 1, md: 3 }} mt={6} verticalSpacing="xs">
          {children}
        </SimpleGrid>
      )}
    </div>
  );
}
