import { Button, Card, Group, Title } from "@mantine/core";
import { IconCopy, IconTrash } from "@tabler/icons-react";
import { CorePart } from "./CorePart";
import { FirmwarePart } from "./FirmwarePart";
import { MeasurePart } from "./MeasurePart";
import type { PartProps } from "./Part";
import { TechnologyPart } from "./TechnologyPart";
import { CallSettings, WorkloadPart } from "./WorkloadPart";

interface Props extends PartProps {
  title: string;
  onCopy: () => void;
  /** The only sweep cannot be removed. */
  onRemove: (() => void) | undefined;
}

export function SweepCard({ title, onCopy, onRemove, ...part }: Props) {
  return (
    <Card component="section" aria-label={title} pb={0}>
      <Group justify="space-between" mb="sm">
        <Title order={2}>{title}</Title>
        <Group gap={4}>
          <Button
            size="compact-xs"
            variant="subtle"
            leftSection={<IconCopy size={14} />}
            onClick={onCopy}
          >
            Copy
          </Button>
          {onRemove && (
            <Button
              size="compact-xs"
              variant="subtle"
              color="red"
              leftSection={<IconTrash size={14} />}
              onClick={onRemove}
            >
              Remove
            </Button>
          )}
        </Group>
      </Group>
      <CorePart {...part} />
      <FirmwarePart {...part} />
      {part.called ? <CallSettings {...part} /> : <WorkloadPart {...part} />}
      <TechnologyPart {...part} />
      {(!part.searched || part.sweep.measure) && <MeasurePart {...part} />}
    </Card>
  );
}
