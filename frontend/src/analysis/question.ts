/** Reads "least energy under 35 kGE and 2 KB" as a goal and limits. */
import type { Limit } from "./constraints";

export interface Question {
  goal: string;
  limits: Limit[];
}

// prettier-ignore
const UNITS: Record<string, [key: string, scale: number]> = {
  kge: ["area_kge", 1], ge: ["area_kge", 1e-3], um2: ["area_um2", 1], mm2: ["area_um2", 1e6],
  b: ["memory_bytes", 1], bytes: ["memory_bytes", 1], kb: ["memory_bytes", 1024], kib: ["memory_bytes", 1024],
  pj: ["energy_nj", 1e-3], nj: ["energy_nj", 1], uj: ["energy_nj", 1e3], mj: ["energy_nj", 1e6],
  uw: ["power_mw", 1e-3], mw: ["power_mw", 1], us: ["time_us", 1], ms: ["time_us", 1e3],
  mhz: ["fmax_mhz", 1], mbps: ["throughput_mbps", 1], cycles: ["cycles", 1], cpb: ["cycles_per_byte", 1],
  luts: ["luts", 1],
};

// prettier-ignore
const GOALS: Record<string, string> = {
  energy: "energy_nj", area: "area_kge", smallest: "area_kge", memory: "memory_bytes", code: "code_bytes",
  stack: "stack_bytes", cycles: "cycles", fastest: "cycles", time: "time_us", power: "power_mw",
  throughput: "throughput_mbps", fmax: "fmax_mhz", luts: "luts",
};

const UNDER = "under|below|within|at most|less than|<=?|≤";
const OVER = "over|above|at least|more than|>=?|≥";
const CLAUSE = new RegExp(
  `^(?:(${UNDER})|(${OVER}))?\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]\\w*)(?: (?:of )?(\\w+))?$`,
);
const LOWEST = ["least", "lowest", "fewest", "minimum", "smallest", "fastest", "best", "the"];
const HIGHEST = ["most", "highest", "maximum", "best", "the"];

function readGoal(words: string[]): string {
  const noun = words.at(-1) ?? "";
  const goal = Object.hasOwn(GOALS, noun) ? GOALS[noun] : undefined;
  const allowed = goal === "throughput_mbps" || goal === "fmax_mhz" ? HIGHEST : LOWEST;
  if (goal && words.slice(0, -1).every((word) => allowed.includes(word))) return goal;
  throw new Error('Start with a goal, such as "least energy", "fastest" or "most throughput".');
}

/** Throws with what it could not read: a limit dropped in silence would give a wrong answer. */
export function readQuestion(text: string): Question {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("μ", "u")
    .replace(/(\d),(?=\d{3}\b)/g, "$1")
    .replace(/[?.\s]+$/, "");
  const [head = "", ...clauses] = plain
    .split(new RegExp(`\\s+(?:and|with)\\s+|,\\s+|\\s+(?=${UNDER}|${OVER})`))
    .map((part) => part.trim());

  let relation: Limit["relation"] = "<=";
  const goal = readGoal(head.split(/\s+/));
  const limits = clauses.map((clause) => {
    const [, under, over, number, unit = "", subject] = CLAUSE.exec(clause) ?? [];
    const known = Object.hasOwn(UNITS, unit) ? UNITS[unit] : undefined;
    const part = known?.[0] === "memory_bytes" && ["code", "data", "stack"].includes(subject ?? "");
    if (!known || (subject && !part && GOALS[subject] !== known[0])) {
      throw new Error(
        `Could not read "${clause}". A limit is a number and a unit, such as 35 kGE, 2 KB or 50 nJ.`,
      );
    }
    if (under || over) relation = under ? "<=" : ">=";
    const bound = Number((Number(number) * known[1]).toPrecision(12));
    return { key: part ? `${subject}_bytes` : known[0], relation, bound };
  });
  return { goal, limits };
}
