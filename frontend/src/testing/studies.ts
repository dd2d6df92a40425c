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
