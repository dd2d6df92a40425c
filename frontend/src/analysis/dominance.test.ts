import fc from "fast-check";
import { expect, test } from "vitest";
import { paretoFront } from "./dominance";

test("the front is what comparing every pair leaves", () => {
  const directions = fc.array(fc.constantFrom("lower", "higher"), { minLength: 1, maxLength: 4 });
  const item = fc.array(fc.option(fc.integer({ min: -2, max: 3 }), { freq: 12 }), {
    minLength: 4,
    maxLength: 4,
  });
  const property = fc.property(
    directions,
    fc.array(item, { maxLength: 30, size: "max" }),
    (betters, items) => {
      const complete = items.filter((each) => betters.every((_, at) => each[at] !== null));
      const ahead = (a, b) =>
        betters.some((better, at) => (better === "lower" ? a[at] < b[at] : a[at] > b[at]));
      const expected = complete.filter(
        (each) => !complete.some((rival) => ahead(rival, each) && !ahead(each, rival)),
      );
      const front = paretoFront(
        items,
        betters.map((better, at) => ({ better, value: (each) => each[at] })),
      );
      expect(front.toSorted()).toEqual(expected.toSorted());
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
});
