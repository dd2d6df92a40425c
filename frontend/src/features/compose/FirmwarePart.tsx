import { NumberInput, SimpleGrid } from "@mantine/core";
import { groupBy } from "@/analysis/groups";
import type { Sweep } from "@/api/types";
import type { PartProps } from "./CorePart";
import { type Option, Part, Picks, Switches } from "./fields";
import { More } from "./More";
import { ParameterAxes } from "./ParameterAxes";

const KINDS: Record<string, string> = {
  aead: "Authenticated encryption",
  hash: "Hashes",
  xof: "Extendable output",
  block: "Block ciphers",
  mode: "Block cipher modes",
  program: "Programs",
};

const LEVELS = [
  { value: "O0", help: "No optimisation" },
  { value: "O1", help: "Light optimisation" },
  { value: "O2", help: "For speed" },
  { value: "O3", help: "For speed, with more unrolling and inlining" },
  { value: "Os", help: "For size" },
];

const unique = (options: Option[]) =>
  [...groupBy(options, ({ value }) => value).values()].map(([first]) => first);

export function FirmwarePart({ catalog, sweep, edit }: PartProps) {
  const algorithms = sweep.algorithm.flatMap((name) => catalog.algorithms[name] ?? []);
  const implementations = algorithms.flatMap((algorithm) =>
    Object.values(algorithm.implementations),
  );
  const operations = algorithms.flatMap((algorithm) => Object.entries(algorithm.operations));
  const needs = (extensions: string[]) =>
    extensions.length ? ` Needs ${extensions.join(" and ")}.` : "";
  return (
    <Part
      title="Algorithms"
      help="What the cores run. Every output is checked against a reference model."
    >
      <Picks
        label="Algorithm"
        otherwise="Choose one or more"
        options={Object.values(catalog.algorithms).map(({ name, help, kind }) => ({
          value: name,
          help,
          group: KINDS[kind] ?? kind,
        }))}
        value={sweep.algorithm}
        onChange={(algorithm) => edit({ algorithm })}
      />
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
        <Picks
          label="Operation"
          otherwise={`The usual one${operations[0] ? `, such as ${operations[0][0]}` : ""}`}
          options={unique(operations.map(([value, { help }]) => ({ value, help })))}
          value={sweep.operation ?? []}
          onChange={(operation) => edit({ operation })}
        />
      </SimpleGrid>
      <ParameterAxes
        prompt="Sweep an option of the firmware"
        offered={Object.fromEntries(
          implementations.flatMap(({ options }) => Object.entries(options)),
        )}
        value={sweep.options ?? {}}
        onChange={(options) => edit({ options })}
      />
      <More
        label="Compiler, alignment and timing check"
        inUse={Boolean(
          sweep.optimisation?.length ||
          sweep.compressed?.length ||
          sweep.alignment?.some(Boolean) ||
          sweep.timing_check,
        )}
      >
        <Picks
          label="Optimisation"
          help="GCC's level."
          otherwise="The implementation's own"
          options={LEVELS}
          value={sweep.optimisation ?? []}
          onChange={(levels) => edit({ optimisation: levels as Sweep["optimisation"] })}
        />
        <Switches
          label="Compressed instructions"
          help="The C extension's 16-bit forms."
          otherwise="The implementation's own"
          value={sweep.compressed ?? []}
          onChange={(compressed) => edit({ compressed })}
        />
        <Picks
          label="Buffer offset"
          help="Bytes past a word boundary."
          otherwise="0"
          options={["0", "1", "2", "3"].map((value) => ({ value }))}
          value={sweep.alignment?.map(String) ?? []}
          onChange={(offsets) => edit({ alignment: offsets.map(Number) })}
        />
        <NumberInput
          label="Timing check"
          description="Further inputs to run, to see whether the cycles vary."
          inputWrapperOrder={["label", "input", "description"]}
          placeholder="0"
          allowDecimal={false}
          allowNegative={false}
          value={sweep.timing_check || ""}
          onChange={(inputs) => edit({ timing_check: Number(inputs) })}
        />
      </More>
    </Part>
  );
}
