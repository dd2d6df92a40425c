import { Alert, Anchor, Button, Group, NumberInput, Stack, Text } from "@mantine/core";
import { IconDownload, IconWaveSquare } from "@tabler/icons-react";
import { useState } from "react";
import { formatBytes } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { isOpen } from "@/api/points";
import { useRights } from "@/api/session";
import { artifactUrl } from "@/api/steps";
import type { PointDetail, PointStep } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Section } from "@/ui/Page";
import { StepTable } from "@/ui/StepTable";

function Downloads({ step }: { step: PointStep }) {
  return (
    <Group gap="md" style={{ rowGap: 0 }}>
      {step.artifacts.map(({ name, bytes }) => (
        <Group key={name} gap={4}>
          <Anchor href={artifactUrl(step.key, name)} download size="xs">
            <IconDownload size={12} style={{ verticalAlign: -1 }} /> {name}
          </Anchor>
          <Text size="xs" c="dimmed">
            {formatBytes(bytes)}
          </Text>
        </Group>
      ))}
    </Group>
  );
}

export function Files({ point }: { point: PointDetail }) {
  const allowed = useRights().canSubmit && point.can_edit;
  const params = { path: { point_id: point.id } };
  const [first, setFirst] = useState<number | string>(0);
  const [cycles, setCycles] = useState<number | string>(20_000);
  const trace = useAction(
    () =>
      unwrap(
        api.POST("/api/v1/points/{point_id}/trace", {
          params,
          body: { first_cycle: Number(first), cycles: Number(cycles) },
        }),
      ),
    ["point"],
  );
  const rebuild = useAction(
    () => unwrap(api.POST("/api/v1/points/{point_id}/rebuild", { params })),
    ["point"],
  );
  const traceSteps = point.steps.filter(({ role }) => role.startsWith("trace"));
  const whole = {
    allowDecimal: false,
    allowNegative: false,
    thousandSeparator: ",",
    w: 130,
    size: "xs",
  };
  if (point.withheld) {
    return (
      <Alert color="gray" title="Its logs and files are withheld">
        It used an upload or a library that is no longer shared with you. The results stay.
      </Alert>
    );
  }
  return (
    <Stack gap="sm">
      {point.steps.some(({ pruned }) => pruned) && (
        <Alert color="yellow" title="The cache has dropped some files">
          The results and logs stay.{" "}
          {allowed && (
            <Button
              size="compact-sm"
              variant="default"
              loading={rebuild.isPending}
              onClick={() => rebuild.mutate()}
            >
              Build them again
            </Button>
          )}
        </Alert>
      )}
      <Section title="Steps and their files" help="Every tool run behind this point.">
        <StepTable
          steps={point.steps.filter((step) => !traceSteps.includes(step))}
          below={(step) => <Downloads step={step} />}
        />
      </Section>
      <Section
        title="Waveform and instruction trace"
        help="Made on request, for a stretch of the measured call. GTKWave and Surfer open the waveform."
      >
        <Stack gap="sm">
          {point.device || point.over_seeds ? (
            <Text size="sm">
              This point stands for several runs. Measure one by itself to trace it.
            </Text>
          ) : allowed ? (
            <Group align="flex-end" gap="xs">
              <NumberInput {...whole} label="First cycle" value={first} onChange={setFirst} />
              <NumberInput {...whole} label="Cycles" value={cycles} onChange={setCycles} />
              <Button
                size="xs"
                leftSection={<IconWaveSquare size={15} />}
                loading={trace.isPending || traceSteps.some(isOpen)}
                onClick={() => trace.mutate()}
              >
                Record
              </Button>
            </Group>
          ) : (
            <Text size="sm">Only the study's owner can ask for one.</Text>
          )}
          {traceSteps.length > 0 && (
            <StepTable
              steps={traceSteps}
              below={(step) => step.kind === "trace" && <Downloads step={step} />}
            />
          )}
        </Stack>
      </Section>
    </Stack>
  );
}
