/** The study being composed. It lives in the fragment of the address, which has no length limit. */
import type { Sweep, WorkloadRequest } from "@/api/types";

export type DraftWorkload = Partial<WorkloadRequest>;
export type DraftSweep = Partial<Omit<Sweep, "workload">> & {
  algorithm: string[];
  workload?: (string | DraftWorkload)[] | null;
};

export interface Draft {
  name: string;
  notes: string;
  /** The paper whose figures the results are shown beside. */
  paper?: string | null;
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

export function decodeDraft(hash: string): Draft | undefined {
  try {
    const { name, notes, paper, sweep } = JSON.parse(decodeURIComponent(hash.slice(1))) as Draft;
    const sound = sweep.length > 0 && sweep.every(({ algorithm }) => Array.isArray(algorithm));
    return sound ? { name: String(name), notes: String(notes), paper, sweep } : undefined;
  } catch {
    return undefined;
  }
}

const isBlank = (value: unknown) => value === null || (Array.isArray(value) && value.length === 0);

function withoutBlanks<T extends object>(record: T): T {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => !isBlank(value))) as T;
}

/** The study as the server takes it: an axis with nothing chosen is left to its default. */
export function toStudy({ name, notes, paper, sweep }: Draft) {
  return {
    name:
      name.trim() ||
      `Study of ${[...new Set(sweep.flatMap(({ algorithm }) => algorithm))].slice(0, 4).join(", ")}`,
    notes,
    paper,
    sweep: sweep.map((each) => ({
      ...withoutBlanks(each),
      set: withoutBlanks(each.set ?? {}),
      options: withoutBlanks(each.options ?? {}),
    })),
  };
}

/** What must still be chosen before the server can be asked. */
export function whatIsMissing({ sweep }: Draft): string | undefined {
  for (const [index, each] of sweep.entries()) {
    const where = sweep.length > 1 ? ` in sweep ${index + 1}` : "";
    if (each.core?.length === 0) return `Choose a core${where}.`;
    if (each.algorithm.length === 0) return `Choose an algorithm${where}.`;
    if (each.technology?.length === 0) return `Choose a technology${where}.`;
  }
  return undefined;
}
