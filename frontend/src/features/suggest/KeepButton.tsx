import { Anchor, Button, Popover, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { useRights } from "@/api/session";
import { keepProposal, type Proposal } from "@/api/suggestions";
import { useAction } from "@/api/useAction";

export function KeepButton({ studyId, proposal }: { studyId: string; proposal: Proposal }) {
  const { canSubmit } = useRights();
  const [name, setName] = useState(proposal.upload.split("@")[0] ?? "");
  const keep = useAction(
    () => keepProposal(studyId, proposal.number, name.trim()),
    ["study", "uploads", "catalog"],
    { inline: true },
  );
  if (proposal.kept_as) {
    return (
      <Text size="sm">
        Kept as{" "}
        <Anchor component={Link} to="/uploads" inherit underline="always">
          {proposal.kept_as}
        </Anchor>
      </Text>
    );
  }
  if (!canSubmit) return null;
  return (
    <Popover width={320} position="bottom-end" shadow="md" trapFocus>
      <Popover.Target>
        <Button size="xs">Keep</Button>
      </Popover.Target>
      <Popover.Dropdown>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            keep.mutate();
          }}
        >
          <Stack gap="xs">
            <TextInput
              label="Name"
              description="It becomes your own extension. Any firmware on a core with it is rewritten to use it."
              value={name}
              error={keep.error?.message}
              onChange={(event) => setName(event.currentTarget.value)}
            />
            <Button type="submit" disabled={!name.trim()} loading={keep.isPending}>
              Keep as my upload
            </Button>
          </Stack>
        </form>
      </Popover.Dropdown>
    </Popover>
  );
}
