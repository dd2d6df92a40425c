import { ActionIcon, Box, Group, Table } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import { useState } from "react";
import { fixed } from "@/analysis/format";
import type { PointDetail } from "@/api/types";
import { Section } from "@/ui/Page";
import { Scroller } from "@/ui/Scroller";

type Tree = PointDetail["call_tree"];

const INDENT = 16;
const OPEN_DEPTH = 6;
const OPEN_SHARE = 0.05;

/** A large tree starts with only its costly paths open. */
function foldedAtFirst(tree: Tree, total: number): Set<number> {
  if (tree.length <= 20) return new Set();
  const minor = ({ depth, cycles }: Tree[number]) =>
    depth >= OPEN_DEPTH || cycles < OPEN_SHARE * total;
  return new Set(tree.flatMap((node, index) => (minor(node) ? [index] : [])));
}

function visibleRows(tree: Tree, folded: Set<number>) {
  const rows = [];
  let hiddenBelow = Infinity;
  for (const [index, node] of tree.entries()) {
    if (node.depth > hiddenBelow) continue;
    hiddenBelow = folded.has(index) ? node.depth : Infinity;
    rows.push({ ...node, index, hasCallees: (tree[index + 1]?.depth ?? 0) > node.depth });
  }
  return rows;
}

export function CallTree({ point }: { point: PointDetail }) {
  const tree = point.call_tree;
  const total = point.metrics.cycles ?? 1;
  const [folded, setFolded] = useState(() => foldedAtFirst(tree, total));
  const toggle = (index: number) => {
    const next = new Set(folded);
    if (!next.delete(index)) next.add(index);
    setFolded(next);
  };
  const percent = (cycles: number) => (100 * cycles) / total;
  return (
    <Section
      title="Call tree"
      help="Each function's cycles with those of its callees, by the path of calls. The solid part of a bar is its own."
    >
      <Scroller>
        <Table aria-label="Call tree" fz={13} verticalSpacing={3} withRowBorders={false}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th pl={0}>Function</Table.Th>
              <Table.Th ta="right">Calls</Table.Th>
              <Table.Th ta="right">Own</Table.Th>
              <Table.Th ta="right">Cycles</Table.Th>
              <Table.Th colSpan={2}>Share</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {visibleRows(tree, folded).map((row) => {
              const open = !folded.has(row.index);
              const Chevron = open ? IconChevronDown : IconChevronRight;
              return (
                <Table.Tr key={row.index}>
                  <Table.Td pl={INDENT * row.depth}>
                    <Group gap={4} wrap="nowrap">
                      <Box w={18} h={18} flex="none">
                        {row.hasCallees && (
                          <ActionIcon
                            size={18}
                            variant="subtle"
                            color="gray"
                            display="flex"
                            aria-label={`Callees of ${row.function}`}
                            aria-expanded={open}
                            onClick={() => toggle(row.index)}
                          >
                            <Chevron size={14} />
                          </ActionIcon>
                        )}
                      </Box>
                      {row.function}
                    </Group>
                  </Table.Td>
                  <Table.Td ta="right">{row.calls > 0 && fixed(row.calls, 0)}</Table.Td>
                  <Table.Td ta="right">{fixed(row.own_cycles, 0)}</Table.Td>
                  <Table.Td ta="right">{fixed(row.cycles, 0)}</Table.Td>
                  <Table.Td ta="right" w={60} c="dimmed">
                    {fixed(percent(row.cycles), 1)}%
                  </Table.Td>
                  <Table.Td w="32%" pr={0}>
                    <Box
                      h={10}
                      miw={1}
                      w={`${percent(row.cycles)}%`}
                      bg="color-mix(in srgb, var(--mantine-primary-color-filled) 30%, transparent)"
                      bdrs={2}
                    >
                      <Box
                        h={10}
                        w={`${(100 * row.own_cycles) / row.cycles}%`}
                        bg="var(--mantine-primary-color-filled)"
                        bdrs={2}
                      />
                    </Box>
                  </Table.Td>
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
      </Scroller>
    </Section>
  );
}
