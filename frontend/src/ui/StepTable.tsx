import { Button, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { formatDuration } from "@/analysis/format";
import type { Step } from "@/api/types";
import { StatusBadge } from "./badges";
import { Scroller } from "./Scroller";
import { useUrl } from "./useUrl";

export function elapsed(since: string): string {
  return formatDuration(Math.max(0, Date.now() - Date.parse(since)) / 1000);
}

function duration({ status, started_at, seconds }: Step): string {
  if (status === "running" && started_at) return elapsed(started_at);
  return seconds === null ? "" : formatDuration(seconds);
}

export function LogButton({ stepKey, kind }: { stepKey: string; kind: string }) {
  const [, change] = useUrl();
  return (
    <Button
      size="compact-xs"
      variant="subtle"
      aria-label={`Log of ${kind}`}
      onClick={() => change({ log: stepKey })}
    >
      Log
    </Button>
  );
}

interface Props<S> {
  steps: readonly S[];
  /** More to show under a step's title. */
  below?: (step: S) => ReactNode;
}

export function StepTable<S extends Step>({ steps, below }: Props<S>) {
  return (
    <Scroller>
      <Table aria-label="Steps" fz={13} verticalSpacing={6}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={120}>Step</Table.Th>
            <Table.Th miw="14rem">Of</Table.Th>
            <Table.Th w={100}>Status</Table.Th>
            <Table.Th>Worker</Table.Th>
            <Table.Th w={80} ta="right">
              Time
            </Table.Th>
            <Table.Th w={64}>Output</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {steps.map((step, index) => (
            <Table.Tr key={`${step.key}${index}`}>
              <Table.Td fw={600}>{step.kind}</Table.Td>
              <Table.Td className="wrap-anywhere">
                {step.title}
                {step.error && (
                  <Text size="xs" c="red" style={{ whiteSpace: "pre-wrap" }}>
                    {step.error}
                  </Text>
                )}
                {below?.(step)}
              </Table.Td>
              <Table.Td>
                <StatusBadge status={step.cached ? "cached" : step.status} />
              </Table.Td>
              <Table.Td>{step.worker}</Table.Td>
              <Table.Td ta="right">{duration(step)}</Table.Td>
              <Table.Td>
                <LogButton stepKey={step.key} kind={step.kind} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Scroller>
  );
}
