/** Random mixed studies, for property tests. */
import fc from "fast-check";
import { CLOCK_NOT_MET, points } from "./points";

/** The first value is the likeliest, so that points often have something in common. */
const mostly = (usual, ...others) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 5 }, fc.constantFrom(...others));

/** Written out here, since a test that asked the catalog could not see a wrong role. */
export const SETTINGS = {
  operation: mostly("encrypt", "decrypt"),
  workload: mostly("zigbee", "ipv6"),
  alignment: mostly(0, 1),
  technology: mostly("osu018", "nangate45"),
  clock_mhz: mostly(50, 80),
  strategy: mostly("area", "speed"),
  clock_gating: mostly(false, true),
  repeats: mostly(1, 3),
  sram_kib: mostly(16, 64),
};

const inputs = fc.record({
  ...SETTINGS,
  algorithm: mostly("ascon-128", "aes-128"),
  core: mostly("small", "micro"),
  extensions: fc.constantFrom("", "zbkb", "zbkb+xascon"),
  implementation: fc.constantFrom("rv32i", "portable"),
  parameters: mostly({}, { WaitStates: 2 }, { RegFile: "latch" }),
  memory_energy: fc.constantFrom(null, "technology", "technology", "custom"),
  effort: mostly(null, "global"),
});

const figure = fc.integer({ min: 1, max: 9 });

const row = fc
  .tuple(
    inputs,
    fc.record({ cycles: figure, area_kge: figure }),
    mostly({}, { status: "failed" }, { status: "running" }, { flags: [CLOCK_NOT_MET] }),
  )
  .map(([given, metrics, more]) => [
    given,
    metrics,
    { method: given.effort ? "routed" : "synthesis-estimate", ...more },
  ]);

export const mixedStudy = fc
  .array(row, { minLength: 2, maxLength: 60, size: "max" })
  .map((rows) => points(...rows));

const workload = (name, message_bytes, ad_bytes, workload_variant = "") => ({
  workload: name,
  message_bytes,
  ad_bytes,
  workload_variant,
});
const memory = (memory_energy, read) => ({
  measure: "cycles area energy",
  delays: "timed",
  memory_energy,
  memory_read_fj_per_bit: read,
  memory_write_fj_per_bit: 40,
});
const each = (name, ...values) => values.map((value) => ({ [name]: value }));

/** The ways in which the rows of a study may differ. The first of each is the usual one. */
const DIMENSIONS = [
  each("algorithm", "ascon-128", "ascon-128a", "chacha20-poly1305", "aes-128-ccm", "gost", "seed"),
  each("operation", "encrypt", "decrypt"),
  each("core", "small", "micro", "maxperf-pmp-bmfull"),
  ["", "zbkb", "xascon", "zbkb+xascon"].map((extensions) => ({
    extensions,
    implementation: extensions.replace("+", "-") || "rv32i",
  })),
  [{}, ...each("implementation", "portable", "zbkb", "rv32i")],
  each("optimisation", "O2", "Os", "O3"),
  each("compressed", true, false),
  each("options", {}, { unroll: 2 }, { unroll: 4 }),
  each("parameters", {}, { WaitStates: 2 }, { RegFile: "latch" }),
  [
    workload("zigbee", 86, 25),
    workload("ipv6", 1224, 40),
    workload("86 B + 25 B AD", 86, 25),
    workload("64 B", 64, 0),
    workload("256 B", 256, 0),
    workload("64 B + 8 B AD", 64, 8),
    workload("64 B, all zero", 64, 0, "all zero"),
  ],
  each("alignment", 0, 1),
  each("technology", "osu018", "nangate45"),
  each("clock_mhz", 50, 80),
  each("clock_gating", false, true),
  each("sram_kib", 16, 64),
  [
    memory("technology", 300),
    memory("moura-28nm", 63),
    memory("given", 60),
    memory("given", 70),
    { measure: "cycles" },
  ],
  each("effort", null, "global"),
];

function chartRow(choices, figures, more) {
  const given = Object.assign({ method_version: 2 }, ...choices);
  const [cycles, memory_bytes, area_kge, core] = figures;
  const metrics = { cycles, cycles_per_byte: cycles / 64, memory_bytes, code_bytes: memory_bytes };
  if (given.measure === "cycles") {
    return [{ ...given, effort: null, method_version: null }, metrics, more];
  }
  const physical = { area_kge, energy_core_nj: core, energy_imem_nj: 100, energy_nj: core + 100 };
  const method = given.effort ? "routed" : "synthesis-estimate";
  return [given, { ...metrics, ...physical }, { method, ...more }];
}

/** Studies of this many points, in which some dimensions vary: apart, together, or not at all. */
export function chartStudy(minLength, maxLength, most = DIMENSIONS.length) {
  return fc.subarray(DIMENSIONS, { minLength: 1, maxLength: most }).chain((varied) => {
    const choices = DIMENSIONS.map((values) =>
      varied.includes(values) ? fc.constantFrom(...values) : fc.constant(values[0]),
    );
    const figure = fc.integer({ min: 20, max: 2_000_000 });
    const row = fc.tuple(
      fc.tuple(...choices),
      fc.tuple(figure, figure, figure, figure),
      mostly({}, { flags: [CLOCK_NOT_MET] }),
    );
    return fc
      .array(row, { minLength, maxLength, size: "max" })
      .map((rows) => points(...rows.map((parts) => chartRow(...parts))));
  });
}
