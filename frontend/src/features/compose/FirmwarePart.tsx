import { SimpleGrid } from "@mantine/core";
import { groupBy } from "@/analysis/groups";
import type { Catalog } from "@/api/types";
import { type Option, Picks } from "@/ui/fields/fields";
import { MoreAxes } from "./AxisFields";
import { ParameterAxes } from "./ParameterAxes";
import { Part, type PartProps } from "./Part";

const KINDS: Record<string, string> = {
  aead: "Authenticated encryption",
  hash: "Hashes",
  xof: "Extendable output",
  block: "Block ciphers",
  mode: "Block cipher modes",
  program: "Programs",
};

const unique = (options: Option[]) =>
  [...groupBy(options, ({ value }) => value).values()].map(([first]) => first);

export const algorithmOptions = ({ algorithms }: Catalog): Option[] =>
  Object.values(algorithms).map(({ name, help, kind }) => ({
    value: name,
    help,
    group: KINDS[kind] ?? kind,
  }));

export function FirmwarePart(props: PartProps) {
  const { catalog, sweep, edit, called } = props;
  const algorithms = (called ?? sweep.algorithm).flatMap((name) => catalog.algorithms[name] ?? []);
  const implementations = algorithms.flatMap((algorithm) =>
    Object.values(algorithm.implementations),
  );
  const operations = algorithms.flatMap((algorithm) => Object.entries(algorithm.operations));
  const needs = (extensions: string[]) =>
    extensions.length ? ` Needs ${extensions.join(" and ")}.` : "";
  return (
    <Part
      title={called ? "Firmware" : "Algorithms"}
      help={
        called
          ? "For each call that has it. The others keep their fastest."
          : "What the cores run. Every output is checked against a reference model."
      }
    >
      {!called && (
        <Picks
          label="Algorithm"
          otherwise="Choose one or more"
          options={algorithmOptions(catalog)}
          value={sweep.algorithm}
          onChange={(algorithm) => edit({ algorithm })}
        />
      )}
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Picks
          label="Implementation"
          otherwise="The fastest that each core can run"
          options={unique([
            { value: "all", help: "Every one that each core can run." },
            ...implementations.map(({ name, help, extensions }) => ({
              value: name,
              help: help + needs(extensions),
            })),
          ])}
          value={sweep.implementation ?? []}
          onChange={(implementation) => edit({ implementation })}
        />
        {!called && (
          <Picks
            label="Operation"
            otherwise={`The usual one${operations[0] ? `, such as ${operations[0][0]}` : ""}`}
            options={unique(operations.map(([value, { help }]) => ({ value, help })))}
            value={sweep.operation ?? []}
            onChange={(operation) => edit({ operation })}
          />
        )}
      </SimpleGrid>
      <ParameterAxes
        prompt="Sweep an option of the firmware"
        offered={Object.fromEntries(
          implementations.flatMap(({ options }) => Object.entries(options)),
        )}
        value={sweep.options ?? {}}
        onChange={(options) => edit({ options })}
      />
      <MoreAxes part="firmware" {...props} />
    </Part>
  );
}
