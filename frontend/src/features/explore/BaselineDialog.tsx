import { Modal, MultiSelect, Select, Stack, Table, Text } from "@mantine/core";
import { useMemo } from "react";
import type { BaselineGroup } from "@/analysis/baseline";
import { count } from "@/analysis/format";
import { groupBy } from "@/analysis/groups";
import { decodeIds, encodeIds } from "@/analysis/idRanges";
import { CONDITIONS, inputTitle, isProblem } from "@/analysis/inputs";
import { keyOf, labelOf, telling } from "@/analysis/labels";
import type { Point } from "@/analysis/point";
import type { Exploration } from "./useExploration";

const AUTOMATIC = "automatic";
const MOST_GROUPS = 24;

export function BaselineDialog({ view, onClose }: { view: Exploration; onClose: () => void }) {
  const { baselines, points, params, change } = view;
  const { designKeys, groupKeys, groups } = baselines;
  const { designs, groupNames, designNames } = useMemo(() => {
    const designs = groupBy(points, (point) => keyOf(point, designKeys));
    return {
      designs,
      groupNames: telling(points, groupKeys),
      designNames: telling(points, designKeys),
    };
  }, [points, designKeys, groupKeys]);
  const option = (point: Point) => ({
    value: String(point.id),
    label: labelOf(point, designNames) || "default",
  });
  const anchor = view.byId.get(Number(params.get("base")));
  const chosen = anchor && designs.get(keyOf(anchor, designKeys))?.[0];

  const pin = ({ members }: BaselineGroup, id: number) => {
    const pinned = decodeIds(params.get("pin") ?? "");
    for (const member of members) pinned.delete(member.id);
    change({ pin: encodeIds([...pinned, id]) });
  };

  return (
    <Modal opened onClose={onClose} title="Baseline" size={720}>
      <Stack>
        <Select
          label="Compare with"
          description="Speed-up, overhead and savings are measured against this design, in each group below."
          searchable
          limit={200}
          data={[
            { value: AUTOMATIC, label: "The plainest core, with its fastest firmware" },
            ...[...designs.values()].map(([point]) => option(point)),
          ]}
          value={chosen ? String(chosen.id) : AUTOMATIC}
          onChange={(value) => change({ base: value === AUTOMATIC ? null : value, pin: null })}
        />
        <MultiSelect
          label="A baseline of its own for each"
          description="Each operation, workload and technology always has its own. Take out Algorithm to compare one algorithm with another."
          data={view.keys
            .filter((key) => !isProblem(key) && !CONDITIONS.includes(key))
            .map((key) => ({ value: key, label: inputTitle(key) }))}
          value={view.within.filter((key) => view.keys.includes(key))}
          onChange={(keys) => change({ within: keys.join(","), pin: null })}
        />
        <Table verticalSpacing={4}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Group</Table.Th>
              <Table.Th w="55%">Baseline</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {groups.slice(0, MOST_GROUPS).map((group) => {
              const name = labelOf(group.members[0], groupNames) || "All points";
              return (
                <Table.Tr key={group.members[0].id}>
                  <Table.Td>{name}</Table.Td>
                  <Table.Td>
                    <Select
                      size="xs"
                      aria-label={`Baseline for ${name}`}
                      placeholder="None on that core: choose one"
                      searchable
                      limit={200}
                      comboboxProps={{ keepMounted: false }}
                      data={group.members.map(option)}
                      value={group.baseline ? String(group.baseline.id) : null}
                      onChange={(id) => pin(group, Number(id))}
                    />
                  </Table.Td>
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
        {groups.length > MOST_GROUPS && (
          <Text size="xs" c="dimmed">
            The same choice holds for {count(groups.length - MOST_GROUPS, "more group")}.
          </Text>
        )}
      </Stack>
    </Modal>
  );
}
