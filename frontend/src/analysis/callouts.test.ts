import fc from "fast-check";
import { expect, test } from "vitest";
import { calloutsOf } from "./callouts";

const ROOM = { width: 1000, height: 1000, lineHeight: 10, widthOf: (text) => 6 * text.length };

function callouts(...places) {
  const marks = places.map(([x, y], index) => ({ id: index + 1, x, y, label: `#${index + 1}` }));
  return calloutsOf({ series: [{ marks }], x: { log: false }, y: { log: false } }, ROOM);
}

test("marks that touch share a callout, which faces away from the edge", () => {
  expect(callouts([0, 0], [0, 1], [700, 700])).toEqual([
    { x: 700, y: 700, text: "#3", side: "left" },
    { x: 0, y: 1, text: "#2 #1", side: "right" },
  ]);
  expect(callouts(...Array(9).fill([5, 5]))).toMatchObject([{ text: "9 points" }]);
});

test("no callout is printed over another, or names a mark that is elsewhere", () => {
  const near = fc.integer({ min: 300, max: 380 });
  const property = fc.property(fc.array(fc.tuple(near, near), { maxLength: 60 }), (crowd) => {
    // The corners make one unit of the data one unit of the room.
    const places = [[0, 0], [700, 700], ...crowd];
    const boxes = callouts(...places).map(({ x, y, text, side }) => {
      for (const [, id] of text.matchAll(/#(\d+)/g)) {
        const [markX, markY] = places[id - 1];
        expect(Math.max(Math.abs(markX - x), Math.abs(markY - y))).toBeLessThanOrEqual(10);
      }
      const left = side === "right" ? x + 7 : x - 7 - ROOM.widthOf(text);
      return { y, left, right: left + ROOM.widthOf(text) };
    });
    for (const a of boxes) {
      const over = (b) => a.left < b.right && b.left < a.right && Math.abs(a.y - b.y) < 10;
      expect(boxes.filter(over)).toEqual([a]);
    }
  });
  fc.assert(property, { seed: 1 });
});
