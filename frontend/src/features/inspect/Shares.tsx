import { Box, Button, Table } from "@mantine/core";
import { useState } from "react";
import { breakdownOf } from "@/analysis/figures/stacks";
import { fixed, formatNumber } from "@/analysis/format";
import { compare, share } from "@/analysis/ratios";
import type { Catalog, PointDetail } from "@/api/types";
import { Section } from "@/ui/Page";

const FIRST_ROWS = 14;
const NO_PHASE = "(no phase)";

const HELP: Record<string, string> = {
  cycles_by_function: "Each function's own cycles. The inclusive ones add those of its callees.",
  cycles_by_phase: "Phases that the firmware names. One inside another reads outer/inner.",
  cycles_by_cause: "Cycles that retire an instruction, and why the others do not.",
  instructions_by_class: "The instruction mix.",
  energy_core_nj_by_block: "A net belongs to the block that drives it.",
  energy_glitch_nj_by_block: "What each block spends before its nets settle.",
};

interface Props {
  name: string;
  point: PointDetail;
  catalog: Catalog;
}

/** The parts of one metric, largest first. */
export function Shares({ name, point, catalog }: Props) {
  const [all, setAll] = useState(false);
  const parts = Object.entries(point.breakdowns[name] ?? {}).sort((a, b) => b[1] - a[1]);
  const { metric, by } = breakdownOf(name);
  const described = catalog.metrics[metric];
  if (!described || parts.length === 0) return null;
  if (by === "phase" && parts.every(([part]) => part === NO_PHASE)) return null;
  const calls = metric === "cycles" ? point.breakdowns[`calls_by_${by}`] : undefined;
  const inclusive = point.breakdowns[`inclusive_${name}`];
  const glitches =
    name === "energy_core_nj_by_block" ? point.breakdowns.energy_glitch_nj_by_block : undefined;
  const total = parts.reduce((sum, [, value]) => sum + value, 0);
  const largest = parts[0]?.[1] || 1;
  const title = `${described.title} by ${by}`;
  return (
    <Section title={title} help={HELP[name]}>
      <Table aria-label={title} fz={13} verticalSpacing={3} withRowBorders={false}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th tt="capitalize" pl={0}>
              {by}
            </Table.Th>
            {calls && <Table.Th ta="right">Calls</Table.Th>}
            {inclusive && <Table.Th ta="right">Inclusive</Table.Th>}
            {glitches && <Table.Th ta="right">In glitches</Table.Th>}
            <Table.Th ta="right">{inclusive ? "Own" : described.unit}</Table.Th>
            <Table.Th colSpan={2}>Share</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {parts.slice(0, all ? undefined : FIRST_ROWS).map(([part, value]) => (
            <Table.Tr key={part}>
              <Table.Td pl={0} className="wrap-anywhere">
                {part}
              </Table.Td>
              {calls && (
                <Table.Td ta="right">{calls[part] !== undefined && fixed(calls[part], 0)}</Table.Td>
              )}
              {inclusive && (
                <Table.Td ta="right">{formatNumber(inclusive[part] ?? value)}</Table.Td>
              )}
              {glitches && (
                <Table.Td ta="right">
                  {fixed(100 * (compare(share, glitches[part] ?? 0, value) ?? 0), 0)}%
                </Table.Td>
              )}
              <Table.Td ta="right">{formatNumber(value)}</Table.Td>
              <Table.Td ta="right" w={60} c="dimmed">
                {fixed(100 * (compare(share, value, total) ?? 0), 1)}%
              </Table.Td>
              <Table.Td w={inclusive ? "14%" : "32%"} pr={0} visibleFrom="xs">
                <Box
                  h={10}
                  miw={value > 0 ? 1 : 0}
                  w={`${(100 * value) / largest}%`}
                  bg="var(--mantine-primary-color-filled)"
                  bdrs={2}
                />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {parts.length > FIRST_ROWS && (
        <Button mt={6} size="compact-xs" variant="subtle" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${parts.length}`}
        </Button>
      )}
    </Section>
  );
}
