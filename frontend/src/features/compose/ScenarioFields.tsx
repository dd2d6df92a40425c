import { Button, CloseButton, Group, Paper, Select, SimpleGrid, Stack, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { buildText } from "@/analysis/builds";
import { distinct } from "@/analysis/groups";
import type { Catalog } from "@/api/types";
import { withHelp } from "@/ui/fields/fields";
import { Amount } from "./Amount";
import type { Draft, DraftCall, DraftScenario } from "./draft";
import { algorithmOptions } from "./FirmwarePart";
import { operationsOf } from "./operations";
import { Sizes } from "./WorkloadPart";

const COIN_CELL = { mah: 225, volts: 3 };
const [USUAL, OWN] = ["its default sizes", "other sizes"];

/** From what the first sweep runs. */
export function firstScenario({ sweep: [first] }: Draft): DraftScenario {
  const algorithms = first?.algorithm.length ? first.algorithm : ["ascon-128"];
  const workload = first?.workload?.find((each) => typeof each === "string");
  const calls = algorithms.map((algorithm) => ({ algorithm, workload, per_second: 1 }));
  return { calls, idle: "wfi", battery: COIN_CELL };
}

/** What a study file may state of a call's firmware, which the form only shows. */
function ownFirmware(call: DraftCall): string {
  const { implementation, compressed, options } = call;
  const assigned = Object.entries(options ?? {}).map(
    ([name, values]) => `${name}=${values.join()}`,
  );
  const form = typeof compressed === "boolean" && (compressed ? "compressed" : "uncompressed");
  return [implementation, buildText(call, call.flags), form, ...assigned].filter(Boolean).join(" ");
}

function Call({
  call,
  catalog,
  onChange,
}: {
  call: DraftCall;
  catalog: Catalog;
  onChange: (call: DraftCall) => void;
}) {
  const { algorithm, operation, workload, per_second } = call;
  const operations = Object.keys(catalog.algorithms[algorithm]?.operations ?? {});
  const known = algorithmOptions(catalog);
  const isKnown = known.some(({ value }) => value === algorithm);
  const sizes = typeof workload === "object" ? workload : null;
  const firmware = ownFirmware(call);
  const performed = operationsOf(catalog, algorithm, operation ? [operation] : null);
  const ownSizes = performed.some(({ sizes }) => !sizes.message_bytes)
    ? {}
    : { message_bytes: [64] };
  return (
    <Stack gap="xs" flex={1} miw={0}>
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 4 }} verticalSpacing="xs">
        <Select
          {...withHelp(isKnown ? known : [...known, { value: algorithm, group: "Other" }])}
          label="Algorithm"
          searchable
          value={algorithm}
          onChange={(chosen) => chosen && onChange({ algorithm: chosen, workload, per_second })}
        />
        <Select
          label="Operation"
          data={distinct([...operations, ...(operation ? [operation] : [])])}
          value={operation ?? operations[0] ?? null}
          onChange={(chosen) => onChange({ ...call, operation: chosen })}
        />
        <Select
          label="Workload"
          data={[USUAL, ...Object.keys(catalog.workloads), OWN]}
          value={sizes ? OWN : ((workload as string | undefined) ?? USUAL)}
          onChange={(chosen) => {
            const preset = chosen === USUAL ? null : chosen;
            onChange({ ...call, workload: chosen === OWN ? ownSizes : preset });
          }}
        />
        <Amount
          label="Calls per second"
          allowNegative={false}
          value={per_second || null}
          onChange={(rate) => onChange({ ...call, per_second: rate ?? 0 })}
        />
      </SimpleGrid>
      {sizes && (
        <Sizes
          single
          workload={sizes}
          operations={performed}
          onChange={(changed) => onChange({ ...call, workload: changed })}
        />
      )}
      {firmware && (
        <Group gap={4}>
          <Text size="sm">Always with {firmware}</Text>
          <CloseButton
            size="sm"
            aria-label="Leave the firmware to the sweeps"
            onClick={() => onChange({ algorithm, operation, workload, per_second })}
          />
        </Group>
      )}
    </Stack>
  );
}

interface Props {
  scenario: DraftScenario;
  catalog: Catalog;
  onChange: (scenario: DraftScenario) => void;
}

export function ScenarioFields({ scenario, catalog, onChange }: Props) {
  const { calls, battery } = scenario;
  const setCalls = (next: DraftCall[]) => onChange({ ...scenario, calls: next });
  return (
    <Stack gap="sm" role="group" aria-label="Scenario" pl={{ sm: 48 }}>
      {calls.map((call, index) => (
        <Paper
          key={`${index} of ${calls.length}`}
          withBorder
          p="sm"
          bg="transparent"
          role="group"
          aria-label={`Call ${index + 1}`}
        >
          <Group wrap="nowrap" align="flex-start" gap="xs">
            <Call
              {...{ call, catalog }}
              onChange={(changed) => setCalls(calls.with(index, changed))}
            />
            {calls.length > 1 && (
              <CloseButton
                aria-label="Remove this call"
                onClick={() => setCalls(calls.toSpliced(index, 1))}
              />
            )}
          </Group>
        </Paper>
      ))}
      <Group>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={14} />}
          onClick={() => setCalls([...calls, { algorithm: "ascon-hash256", per_second: 1 }])}
        >
          Add a call
        </Button>
      </Group>
      <SimpleGrid cols={{ base: 1, md: 3 }}>
        <Select
          label="Between calls"
          data={[
            { value: "wfi", label: "Asleep in wfi" },
            { value: "clock-stopped", label: "Clock stopped" },
          ]}
          value={scenario.idle}
          onChange={(idle) =>
            onChange({ ...scenario, idle: idle === "clock-stopped" ? idle : "wfi" })
          }
        />
        <Amount
          label="Battery (mAh)"
          placeholder="No battery"
          allowNegative={false}
          value={battery?.mah}
          onChange={(mah) =>
            onChange({
              ...scenario,
              battery: mah === null ? null : { ...COIN_CELL, ...battery, mah },
            })
          }
        />
        {battery && (
          <Amount
            label="Battery (V)"
            allowNegative={false}
            value={battery.volts || null}
            onChange={(volts) =>
              onChange({ ...scenario, battery: { ...battery, volts: volts ?? 0 } })
            }
          />
        )}
      </SimpleGrid>
    </Stack>
  );
}
