import { Modal, MultiSelect, Select, Stack, Switch, Table, Text } from "@mantine/core";
import { useMemo } from "react";
import type { BaselineChoice, BaselineGroup } from "@/analysis/baselines";
import { count } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { encodeIds } from "@/analysis/idRanges";
import { labelOf } from "@/analysis/inputs";
import { varying } from "@/analysis/labels";
import type { Point } from "@/analysis/point";
import { Fold } from "@/ui/Fold";
import type { Exploration } from "./useExploration";

const AUTOMATIC = "automatic";
const MOST_GROUPS = 24;
const MOST_OPTIONS = 200;

const optionOf = (view: Exploration, point: Point) => ({
  value: String(point.id),
  label: `#${point.id}: ${view.name(point)}`,
});

function ruleOf({ baseline, everywhere }: BaselineChoice): string {
  if (baseline === null) {
    return "Each point is compared with the same core without extensions, on the same algorithm, workload and conditions, running its fastest firmware. Where extensions do not vary, the first and plainest core is the baseline. You may choose any point instead, of another algorithm too.";
  }
  if (everywhere) return "Every point is compared with this one, and the table names what differs.";
  return "Each point is compared with this design on its own workload and conditions. Where the study has no such run, or only one design, it is compared with this very point, and the table names what differs.";
}

function Groups({ view }: { view: Exploration }) {
  const { baselines, choice, inputs, change } = view;
  const { groups } = baselines;
  const apart = useMemo(() => varying(groups, inputs), [groups, inputs]);
  const pin = ({ members }: BaselineGroup, id: number) => {
    const others = choice.pinned.filter((each) => !members.some((member) => member.id === each));
    const isMember = members.some((member) => member.id === id);
    change({ pin: encodeIds(isMember ? [...others, id] : others) || null });
  };
  return (
    <>
      <Table verticalSpacing={4} horizontalSpacing={0}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Group</Table.Th>
            <Table.Th w="60%">Baseline</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {groups.slice(0, MOST_GROUPS).map((group) => {
            const { members, baseline } = group;
            const name = labelOf(group.inputs, apart) || "All points";
            const offered = distinct(baseline ? [baseline, ...members] : members);
            return (
              <Table.Tr key={members[0].id}>
                <Table.Td pr="sm">{name}</Table.Td>
                <Table.Td>
                  <Select
                    size="xs"
                    aria-label={`Baseline for ${name}`}
                    placeholder="None, so there are no ratios"
                    searchable
                    limit={MOST_OPTIONS}
                    comboboxProps={{ keepMounted: false }}
                    data={offered.map((point) => optionOf(view, point))}
                    value={baseline ? String(baseline.id) : null}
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
    </>
  );
}

export function BaselineDialog({ view, onClose }: { view: Exploration; onClose: () => void }) {
  const { choice, points, varied, change } = view;
  const isChosen = choice.baseline !== null;
  const splitters = varied.filter(
    ({ name, role, layer }) =>
      choice.within.includes(name) || (role === "design" && (isChosen || layer !== "algorithm")),
  );
  return (
    <Modal opened onClose={onClose} title="Baseline" size={720}>
      <Stack>
        <Select
          label="Compare with"
          description={ruleOf(choice)}
          inputWrapperOrder={["label", "input", "description"]}
          searchable
          limit={MOST_OPTIONS}
          data={[
            { value: AUTOMATIC, label: "The default baselines" },
            ...points.map((point) => optionOf(view, point)),
          ]}
          value={String(choice.baseline ?? AUTOMATIC)}
          onChange={(value) =>
            change(
              value === AUTOMATIC
                ? { base: null, everywhere: null, pin: null }
                : { base: value, pin: null },
            )
          }
        />
        {isChosen && view.baselines.groups.length > 1 && (
          <Switch
            label="This very point, on every workload and under all conditions"
            description="Area, timing and energy are still not compared across technologies or methods."
            checked={choice.everywhere}
            onChange={(event) =>
              change({ everywhere: event.currentTarget.checked ? "1" : null, pin: null })
            }
          />
        )}
        <Groups view={view} />
        {splitters.length > 0 && (
          <Fold label="Split the groups further" inUse={choice.within.length > 0}>
            <MultiSelect
              label="A baseline of its own for each"
              description="A point then shares these with its baseline, or has none."
              data={splitters.map(({ name, title }) => ({ value: name, label: title }))}
              value={[...choice.within]}
              onChange={(names) => change({ within: names.join(",") || null, pin: null })}
            />
          </Fold>
        )}
      </Stack>
    </Modal>
  );
}
