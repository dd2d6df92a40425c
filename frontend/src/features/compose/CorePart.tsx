import { Button, Center, Checkbox, CloseButton, Group, Table, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { distinct } from "@/analysis/groups";
import { Ticks, UNKNOWN } from "@/ui/fields/fields";
import { MoreAxes } from "./AxisFields";
import { ParameterAxes } from "./ParameterAxes";
import { Part, type PartProps } from "./Part";
import { extensionOf, parametersOf } from "./respell";

const MOST_TO_COMBINE = 4;

function everyCombination(names: string[]): string[][] {
  return names.reduce<string[][]>(
    (sets, name) => [...sets, ...sets.map((set) => [...set, name])],
    [[]],
  );
}

/** Extensions down, variants of the core across. */
function ExtensionMatrix({ catalog, sweep, edit }: PartProps) {
  const sets = sweep.extensions ?? [[]];
  const used = distinct(sets.flat());
  const toggle = (index: number, name: string) => {
    const set = sets[index] ?? [];
    edit({
      extensions: sets.with(
        index,
        set.includes(name) ? set.filter((each) => each !== name) : [...set, name],
      ),
    });
  };
  return (
    <>
      <Table.ScrollContainer minWidth={0} type="native">
        <Table verticalSpacing={4} horizontalSpacing={4}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th miw="9rem">Extension</Table.Th>
              {sets.map((_, index) => (
                <Table.Th key={index} w={sets.length > 1 ? 54 : 80} ta="center">
                  <Group gap={0} wrap="nowrap" justify="center">
                    {sets.length > 1 ? index + 1 : "Variant 1"}
                    {sets.length > 1 && (
                      <CloseButton
                        size="sm"
                        aria-label={`Remove variant ${index + 1}`}
                        onClick={() => edit({ extensions: sets.toSpliced(index, 1) })}
                      />
                    )}
                  </Group>
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {distinct([...Object.keys(catalog.extensions), ...used]).map((name) => (
              <Table.Tr key={name}>
                <Table.Td>
                  {name}
                  <Text size="xs" c="dimmed">
                    {extensionOf(catalog, name)?.help ?? UNKNOWN}
                  </Text>
                </Table.Td>
                {sets.map((set, index) => (
                  <Table.Td key={index}>
                    <Center>
                      <Checkbox
                        aria-label={`${name} in variant ${index + 1}`}
                        checked={set.includes(name)}
                        onChange={() => toggle(index, name)}
                      />
                    </Center>
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      <Group gap="xs">
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={14} />}
          onClick={() => edit({ extensions: [...sets, []] })}
        >
          Add a variant
        </Button>
        <Button
          size="xs"
          variant="default"
          disabled={used.length === 0 || used.length > MOST_TO_COMBINE}
          onClick={() => edit({ extensions: everyCombination(used) })}
        >
          With and without each ticked one
        </Button>
      </Group>
    </>
  );
}

export function CorePart(props: PartProps) {
  const { catalog, sweep, edit } = props;
  return (
    <>
      <Part title="Cores" help="Ibex's presets, and any parameter to vary on top of them.">
        <Ticks
          options={Object.entries(catalog.presets).map(([value, { help }]) => ({ value, help }))}
          value={sweep.core ?? ["small"]}
          onChange={(core) => edit({ core })}
        />
        <ParameterAxes
          prompt="Sweep a core parameter"
          offered={parametersOf(catalog, distinct(sweep.extensions?.flat() ?? []))}
          value={sweep.set ?? {}}
          onChange={(set) => edit({ set })}
        />
        <MoreAxes part="core" {...props} />
      </Part>
      <Part
        title="Extensions"
        help="Each column is one variant of every core. Keep one with no tick as the baseline."
      >
        <ExtensionMatrix {...props} />
      </Part>
    </>
  );
}
