import { Button, Input, Popover, SegmentedControl, Stack, Text } from "@mantine/core";
import { IconBulb } from "@tabler/icons-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useRights } from "@/api/session";
import { suggestFor } from "@/api/suggestions";
import type { PointDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Problem } from "@/ui/states";

const SIZES = ["1", "2", "3", "4", "6", "8"];

/** For a point with one call, whose firmware was built here and has passed. */
export function SuggestButton({ point }: { point: PointDetail }) {
  const navigate = useNavigate();
  const { canSubmit } = useRights();
  const [size, setSize] = useState("3");
  const start = useAction(() => suggestFor(point.id, Number(size)), ["studies"], {
    inline: true,
    then: ({ id }) => navigate(`/studies/${id}/suggestions`),
  });
  if (!canSubmit || !point.verification || !point.compiler || point.device || point.withheld) {
    return null;
  }
  return (
    <Popover width={340} position="bottom-end" shadow="md" trapFocus>
      <Popover.Target>
        <Button variant="default" leftSection={<IconBulb size={16} />}>
          Suggest instructions
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Text size="sm">
            Finds the instructions that would speed up this call, and measures them in a new study.
            The source needs no edit.
          </Text>
          <Input.Wrapper label="Instructions, at most" description="Each set takes one synthesis.">
            <SegmentedControl
              fullWidth
              mt={4}
              aria-label="Instructions, at most"
              data={SIZES}
              value={size}
              onChange={setSize}
            />
          </Input.Wrapper>
          <Problem title="Could not start" error={start.error} />
          <Button loading={start.isPending} onClick={() => start.mutate()}>
            Start
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
