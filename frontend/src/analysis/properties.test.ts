import fc from "fast-check";
import { expect, test } from "vitest";
import { explore } from "@/testing/points";
import { mixedStudy, SETTINGS } from "@/testing/studies";
import { baselineText } from "./baselineNames";
import { findBest } from "./best";
import { labelOf, phraseOf } from "./inputs";
import { telling } from "./labels";
import { frontOf, rivals } from "./rivals";

const CONDITIONS = [...Object.keys(SETTINGS), "set.WaitStates", "method"];
const SEEDED = { seed: 1, numRuns: 150 };

const on = (point, names) => names.map((name) => point.inputs[name]);

test("no default ratio crosses a problem or a condition", () => {
  let compared = 0;
  const property = fc.property(mixedStudy, (all) => {
    const { baselines } = explore(all);
    const extensionsVary = new Set(all.map(({ inputs }) => inputs.extensions)).size > 1;
    for (const point of all) {
      const base = baselines.of(point);
      if (!base || base === point) continue;
      compared++;
      const same = [...CONDITIONS, "algorithm", ...(extensionsVary ? ["core", "set.RegFile"] : [])];
      expect(on(base, same)).toEqual(on(point, same));
      if (extensionsVary) expect(base.inputs.extensions).toBeUndefined();
      if (base.inputs.memory_energy && point.inputs.memory_energy) {
        expect(base.inputs.memory_energy).toBe(point.inputs.memory_energy);
      }
    }
  });
  fc.assert(property, SEEDED);
  expect(compared).toBeGreaterThan(100);
});

test("a chosen baseline is named with every condition that differs, and lends no area across technologies", () => {
  const property = fc.property(mixedStudy, (all) => {
    const { baselines, columns, input } = explore(all, { baseline: 1 });
    for (const point of all) {
      const base = baselines.of(point);
      const differing = CONDITIONS.filter((name) => base.inputs[name] !== point.inputs[name]);
      for (const name of differing) {
        const said = phraseOf(input(name), base.inputs) || input(name).title;
        expect(baselineText(baselines, point)).toContain(said);
      }
      const crosses = differing.includes("technology") || differing.includes("method");
      expect(columns.get("area_overhead").value(point) === null).toBe(crosses);
    }
  });
  fc.assert(property, SEEDED);
});

test("whatever may compete, winners are sound, and rivals share technology and method", () => {
  const property = fc.property(mixedStudy, fc.subarray(CONDITIONS), (all, across) => {
    const { rivalry, columns } = explore(all, { across });
    const objectives = [columns.get("cycles"), columns.get("area_kge")];
    const kept = CONDITIONS.filter((name) => !across.includes(name));
    const same = [...kept, "technology", "method"];
    for (const group of rivals(all, rivalry, objectives).groups) {
      for (const point of group.judged) expect(on(point, same)).toEqual(on(group.judged[0], same));
      const { best } = findBest(group, objectives[0], [], columns);
      for (const point of [best ?? [], frontOf(group, objectives)].flat()) {
        expect([point.status, point.flags]).toEqual(["done", []]);
      }
    }
  });
  fc.assert(property, SEEDED);
});

test("points under different conditions never share a label", () => {
  const property = fc.property(mixedStudy, (all) => {
    const naming = telling(all, explore(all).scene.varied);
    const seen = new Map();
    for (const point of all) {
      const label = labelOf(point.inputs, naming);
      if (!seen.has(label)) seen.set(label, point);
      expect(on(point, CONDITIONS)).toEqual(on(seen.get(label), CONDITIONS));
    }
  });
  fc.assert(property, SEEDED);
});
