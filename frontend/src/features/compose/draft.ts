/** The study being composed. The fragment of the address holds it, since that has no length limit. */
import type { Scalar, Schemas, StudyInput, Sweep, WorkloadRequest } from "@/api/types";
import { findUnread, type Unread } from "@/ui/fields/unread";

/** Any list in it may hold text that was not understood. */
type Typed<T> = {
  [Key in keyof T]?: NonNullable<T[Key]> extends (infer Item)[] ? (Item | Unread)[] | null : T[Key];
};

export type Assignments = Record<string, (Scalar | Unread)[]>;
export type DraftWorkload = Typed<Omit<WorkloadRequest, "fill">> &
  Partial<Pick<WorkloadRequest, "fill">>;
export type DraftSweep = Partial<
  Omit<Sweep, "algorithm" | "workload" | "set" | "options" | "memory_energy">
> &
  Typed<Pick<Sweep, "memory_energy">> & {
    algorithm: string[];
    set?: Assignments;
    options?: Assignments;
    workload?: (string | DraftWorkload)[] | null;
  };

export type DraftSearch = Partial<Schemas["Search"]> & Pick<Schemas["Search"], "objectives">;
export type DraftCall = Partial<Omit<Schemas["CallRequest"], "workload">> &
  Pick<Schemas["CallRequest"], "algorithm" | "per_second"> & {
    workload?: string | DraftWorkload | null;
  };
export type DraftScenario = Omit<Schemas["Scenario"], "calls"> & { calls: DraftCall[] };

export interface Draft {
  name: string;
  notes: string;
  /** The paper whose figures the results are shown beside. */
  paper?: string | null;
  search?: DraftSearch | null;
  /** It says what is run, so the sweeps' algorithms and workloads are set aside. */
  scenario?: DraftScenario | null;
  sweep: DraftSweep[];
}

export type Edit = (change: Partial<DraftSweep>) => void;

export const FIRST_SWEEP: DraftSweep = {
  core: ["small"],
  extensions: [[]],
  algorithm: ["ascon-128"],
  workload: ["zigbee"],
};

export const BLANK: Draft = { name: "", notes: "", sweep: [FIRST_SWEEP] };

export function draftOf(study: Schemas["Study"]): Draft {
  return {
    ...study,
    sweep: study.sweep.map((each) => ({ ...each, algorithm: each.algorithm ?? [] })),
  };
}

/** What a search started from is told by numbers that only its own sweeps give a meaning. */
export function withSweeps(draft: Draft, sweep: DraftSweep[]): Draft {
  const { search } = draft;
  const spanned = search?.sweeps && search.sweeps < sweep.length ? search.sweeps : null;
  return { ...draft, sweep, search: search && { ...search, start: null, sweeps: spanned } };
}

/** A first draft around the algorithm, implementation or extension that a link names. */
export function draftAbout(link: URLSearchParams): Draft {
  const [algorithm, implementation, extension] = ["algorithm", "implementation", "extension"].map(
    (name) => link.get(name),
  );
  const sweep = { ...FIRST_SWEEP };
  if (algorithm) Object.assign(sweep, { algorithm: [algorithm], workload: [] });
  if (implementation) sweep.implementation = [implementation];
  if (extension) sweep.extensions = [[], [extension]];
  return { ...BLANK, sweep: [sweep] };
}

export const encodeDraft = (draft: Draft) => `#${encodeURIComponent(JSON.stringify(draft))}`;

export function asDraft(value: unknown): Draft | undefined {
  const { name, notes, paper, search, scenario, sweep } = (value ?? {}) as Draft;
  const sound =
    Array.isArray(sweep) &&
    sweep.length > 0 &&
    sweep.every((each) => Array.isArray(each?.algorithm)) &&
    (!search || Array.isArray(search.objectives)) &&
    (!scenario || Array.isArray(scenario.calls));
  return sound
    ? { name: String(name), notes: String(notes), paper, search, scenario, sweep }
    : undefined;
}

export function decodeDraft(hash: string): Draft | undefined {
  try {
    return asDraft(JSON.parse(decodeURIComponent(hash.slice(1))));
  } catch {
    return undefined;
  }
}

const isBlank = (value: unknown) => value === null || (Array.isArray(value) && value.length === 0);

function withoutBlanks<T extends object>(record: T): T {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !isBlank(value))) as T;
}

export function nameOf({ name, sweep, scenario }: Draft): string {
  const algorithms = [...new Set((scenario?.calls ?? sweep).flatMap(({ algorithm }) => algorithm))];
  const more = algorithms.length > 4 ? " and others" : "";
  return name.trim() || `Study of ${algorithms.slice(0, 4).join(", ")}${more}`;
}

/** For a draft in which nothing is missing. An axis with nothing chosen is left to its default. */
export function toStudy(draft: Draft): StudyInput {
  const { notes, paper, search, scenario } = draft;
  const setAside = scenario ? { algorithm: [], operation: [], workload: [] } : {};
  const sweep = draft.sweep.map((each) => ({
    ...withoutBlanks({ ...each, ...setAside }),
    set: withoutBlanks(each.set ?? {}),
    options: withoutBlanks(each.options ?? {}),
  }));
  return { name: nameOf(draft), notes, paper, search, scenario, sweep } as StudyInput;
}

function lackingIn(scenario: DraftScenario): string | undefined {
  const unread = findUnread(scenario);
  if (unread) return `Correct ${unread.field} in the scenario. ${unread.problem}`;
  const index = scenario.calls.findIndex((call) => !call.per_second);
  if (index >= 0) return `Give call ${index + 1} its rate.`;
  return scenario.battery?.volts === 0 ? "Give the battery its volts." : undefined;
}

function lackingFor({ objectives, limits = {}, budget }: DraftSearch): string | undefined {
  const isEmpty = (table: object) => Object.values(table).every((value) => value === null);
  if (objectives.length === 0) return "Choose an objective for the search.";
  if (Object.values(limits).some(isEmpty)) return "Give each limit a bound.";
  return budget && isEmpty(budget) ? "Give the search a budget." : undefined;
}

/** What must still be chosen or corrected before the server can be asked. */
export function whatIsMissing({ sweep, search, scenario }: Draft): string | undefined {
  const lacking = (scenario && lackingIn(scenario)) ?? (search && lackingFor(search));
  if (lacking) return lacking;
  for (const [index, each] of sweep.entries()) {
    const where = sweep.length > 1 ? ` in sweep ${index + 1}` : "";
    const unread = findUnread(scenario ? { ...each, workload: null } : each);
    if (unread) return `Correct ${unread.field}${where}. ${unread.problem}`;
    if (each.core?.length === 0) return `Choose a core${where}.`;
    if (each.algorithm.length === 0 && !scenario) return `Choose an algorithm${where}.`;
    if (each.technology?.length === 0) return `Choose a technology${where}.`;
  }
  return undefined;
}
