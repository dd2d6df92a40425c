/** A study file may spell a name in any case. The form needs the catalog's spelling to tick it. */
import { distinct } from "@/analysis/groups";
import type { Catalog, Parameter, Scalar } from "@/api/types";
import type { Assignments, Draft, DraftSweep, DraftWorkload } from "./draft";

const SWITCHES = { true: ["true", "on", "yes", "1"], false: ["false", "off", "no", "0"] };

const fold = (name: Scalar) =>
  String(name)
    .replace(/[\s_-]+/g, "")
    .toLowerCase();

/** A name that is not known stays as it is, and shows in the form until it is removed. */
export function spelled<T extends Scalar>(name: T, known: readonly T[]): T {
  return (
    known.find((each) => each === name) ?? known.find((each) => fold(each) === fold(name)) ?? name
  );
}

const allSpelled = (names: readonly string[], known: readonly string[]) =>
  distinct(names.map((name) => spelled(name, known)));

function valueOf(value: Scalar, { default: usual, choices }: Parameter): Scalar {
  if (typeof usual === "boolean") {
    return [true, false].find((state) => SWITCHES[`${state}`].includes(fold(value))) ?? value;
  }
  if (typeof usual === "number" && /^-?\d+$/.test(String(value))) return Number(value);
  return spelled(value, choices);
}

function assignments(given: Assignments, offered: Record<string, Parameter>): Assignments {
  const respelled: Assignments = {};
  for (const [written, values] of Object.entries(given)) {
    const name = spelled(written, Object.keys(offered));
    const parameter = offered[name];
    const accepted = values.map((value) =>
      parameter && typeof value !== "object" ? valueOf(value, parameter) : value,
    );
    respelled[name] = distinct([...(respelled[name] ?? []), ...accepted]);
  }
  return respelled;
}

const withoutOwner = (name: string) => name.slice(name.lastIndexOf("/") + 1);

const bareName = (name: string) => withoutOwner(name).split("@")[0];

/** By its name in the catalog, or by the version of an upload. */
export const extensionOf = (catalog: Catalog, name: string) =>
  catalog.extensions[name] ?? catalog.uploads[withoutOwner(name)]?.extension ?? undefined;

export function parametersOf(catalog: Catalog, extensions: readonly string[]) {
  const ofExtensions = extensions.flatMap((written) => {
    return Object.entries(extensionOf(catalog, written)?.parameters ?? {}).map(
      ([name, parameter]) => [`${bareName(written)}.${name}`, parameter] as const,
    );
  });
  return { ...Object.fromEntries(ofExtensions), ...catalog.parameters };
}

function respellSweep(sweep: DraftSweep, catalog: Catalog): DraftSweep {
  const algorithms = Object.values(catalog.algorithms);
  const implementations = algorithms.flatMap((each) => Object.values(each.implementations));
  const operations = algorithms.flatMap((each) => Object.keys(each.operations));
  const presets = Object.keys(catalog.workloads);
  const memories = Object.values(catalog.technologies).flatMap((each) =>
    Object.keys(each.memory_energy_choices),
  );
  const workload = ({ preset, operation, ...rest }: DraftWorkload): DraftWorkload => ({
    ...rest,
    preset: preset && spelled(preset, presets),
    operation: operation && spelled(operation, operations),
  });
  const options = implementations.flatMap((each) => Object.entries(each.options));
  const extensions = Object.keys(catalog.extensions);
  return {
    ...sweep,
    core: sweep.core && allSpelled(sweep.core, Object.keys(catalog.presets)),
    extensions: sweep.extensions?.map((set) => allSpelled(set, extensions)),
    set: assignments(sweep.set ?? {}, parametersOf(catalog, extensions)),
    algorithm: allSpelled(sweep.algorithm, Object.keys(catalog.algorithms)),
    implementation:
      sweep.implementation &&
      allSpelled(sweep.implementation, ["all", ...implementations.map(({ name }) => name)]),
    operation: sweep.operation && allSpelled(sweep.operation, operations),
    options: assignments(sweep.options ?? {}, Object.fromEntries(options)),
    workload:
      sweep.workload &&
      distinct(
        sweep.workload.map((each) =>
          typeof each === "string" ? spelled(each, presets) : workload(each),
        ),
      ),
    technology: sweep.technology && allSpelled(sweep.technology, Object.keys(catalog.technologies)),
    memory_energy:
      sweep.memory_energy &&
      distinct(
        sweep.memory_energy.map((each) =>
          typeof each === "string" ? spelled(each, memories) : each,
        ),
      ),
  };
}

export function respell(draft: Draft, catalog: Catalog): Draft {
  const { scenario } = draft;
  const calls = (scenario?.calls ?? []).map(({ algorithm, workload, ...rest }) => ({
    ...rest,
    algorithm: spelled(algorithm, Object.keys(catalog.algorithms)),
    workload:
      typeof workload === "string" ? spelled(workload, Object.keys(catalog.workloads)) : workload,
  }));
  return {
    ...draft,
    ...(scenario && { scenario: { ...scenario, calls } }),
    sweep: draft.sweep.map((sweep) => respellSweep(sweep, catalog)),
  };
}
