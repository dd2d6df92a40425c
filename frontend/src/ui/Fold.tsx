import { Box, Button } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

interface Props {
  label: string;
  inUse: boolean;
  children: ReactNode;
}

/** Fields that few people need. They start open when any of them is in use. */
export function Fold({ label, inUse, children }: Props) {
  const [open, setOpen] = useState(inUse);
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <div>
      <Button
        size="compact-xs"
        variant="subtle"
        h="auto"
        py={3}
        styles={{ label: { whiteSpace: "normal", textAlign: "left", lineHeight: 1.3 } }}
        aria-expanded={open}
        leftSection={<Chevron size={14} />}
        onClick={() => setOpen(!open)}
      >
        {label}
      </Button>
      {open && <Box mt={6}>{children}</Box>}
    </div>
  );
}
