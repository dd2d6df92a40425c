/** The cases that the backend's `reporting` package is held to as well. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CATALOG, fromRoot } from "@/testing/catalog";
import { explore } from "@/testing/points";
import { baselineText } from "./baselineNames";
import { findBest } from "./best";
import { differing, labelOf } from "./inputs";
import { toPoint } from "./point";
import { frontOf, rivals } from "./rivals";

const SHARED = JSON.parse(readFileSync(fromRoot("tests/reporting/cases.json"), "utf8"));
const EMPTY = { status: "done", parameters: {}, options: {}, flags: [], spread: {}, method: null };

// prettier-ignore
const KNOWN_KEYS = [
  "name", "points", "choice", "baselines", "texts", "differs", "ratios", "reasons", "spreads", "fronts", "best",
];

const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

const without = (record, keys) =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));

function pointOf({ lacks = [], ...given }, index) {
  const inputs = without({ ...SHARED.usual, ...given.inputs }, lacks);
  const missing = mapValues(
    without(CATALOG.metrics, Object.keys(given.metrics)),
    () => "not measured",
  );
  return toPoint({ ...EMPTY, ...given, id: index + 1, inputs, missing }, CATALOG.inputs);
}

test.each(SHARED.cases)("$name", (given) => {
  expect(KNOWN_KEYS).toEqual(expect.arrayContaining(Object.keys(given)));
  const all = given.points.map(pointOf);
  const { scene, baselines, bases, columns } = explore(all, given.choice);
  const forPoints = (expected = {}) =>
    Object.entries(expected).map(([id, value]) => [all[id - 1], value]);
  const eachRatio = (expected, read) => mapValues(expected, (_, name) => read(columns.get(name)));
  const near = (value) => (value === null ? null : expect.closeTo(value, 9));

  expect(bases.map((id) => id ?? null)).toEqual(given.baselines);
  for (const [point, text] of forPoints(given.texts)) {
    expect(baselineText(baselines, point)).toBe(text);
  }
  for (const [point, differs] of forPoints(given.differs)) {
    const base = baselines.of(point).inputs;
    const found = differing(scene.inputs, point.inputs, base);
    expect(Object.fromEntries(found.map(({ name }) => [name, base[name] ?? ""]))).toEqual(differs);
  }
  for (const [point, ratios] of forPoints(given.ratios)) {
    expect(eachRatio(ratios, ({ datum }) => datum(point))).toEqual(mapValues(ratios, near));
  }
  for (const [point, reasons] of forPoints(given.reasons)) {
    expect(eachRatio(reasons, ({ datum, why }) => datum(point) ?? why(point))).toEqual(reasons);
  }
  for (const [point, spreads] of forPoints(given.spreads)) {
    const found = eachRatio(spreads, ({ spread, scale }) =>
      spread(point)?.map((end) => end / scale),
    );
    expect(found).toEqual(mapValues(spreads, (ends) => ends?.map(near)));
  }

  const contests = (across, names, decide) => {
    const needed = names.map((name) => columns.get(name));
    const { groups, apart } = rivals(all, explore(all, { across }).rivalry, needed);
    return groups.map((group) => ({
      group: labelOf(group.inputs, apart),
      passed_over: group.passedOver.length,
      unjudged: group.unjudged,
      ...decide(group, needed),
    }));
  };
  for (const { over, across, fronts } of given.fronts ?? []) {
    const found = contests(across, over, (group, objectives) => ({
      points: frontOf(group, objectives).map(({ id }) => id),
    }));
    expect(found).toEqual(fronts);
  }
  for (const { goal, limits, across, answers } of given.best ?? []) {
    const found = contests(across, [goal, ...limits.map(({ key }) => key)], (group, [wanted]) => {
      const { best, feasible, nearest } = findBest(group, wanted, limits, columns);
      return { best: best?.id ?? null, feasible, nearest: nearest?.id ?? null };
    });
    expect(found).toEqual(answers);
  }
});
