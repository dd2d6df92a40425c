import type { Quantity } from "../columns";
import type { PlaneFigure } from "../figure";
import { count, formatNumber } from "../format";
import { groupBy } from "../groups";
import type { Input } from "../inputs";
import { keyer, telling, unequal } from "../labels";
import type { Point } from "../point";
import { axisOf, captionOf, markWithWhiskers, plottable, type Scene, whiskerNotes } from "./scene";
import { type Group, MOST_SERIES, namedApart, nameOf, seriesBy, withoutTwins } from "./series";

const named = ({ inputs }: Scene, ...names: string[]) =>
  inputs.filter(({ name }) => names.includes(name));

/** Packets have associated data of their own, which would cut each line into single points. */
function followsMessage(scene: Scene, points: readonly Point[], told: readonly Input[]): boolean {
  const data = named(scene, "ad_bytes");
  const changesWithin = (inputs: readonly Input[]) =>
    [...groupBy(points, keyer(inputs)).values()].some((each) => unequal(each, data).length > 0);
  return changesWithin(told) && !changesWithin([...told, ...named(scene, "message_bytes")]);
}

function linesOf(scene: Scene, points: readonly Point[]): Group[] {
  const along = named(scene, "workload", "message_bytes");
  const others = scene.varied.filter((input) => !along.includes(input));
  const withoutData = others.filter(({ name }) => name !== "ad_bytes");
  const apart = telling(points, withoutData, named(scene, "message_bytes"));
  const inputs = followsMessage(scene, points, apart)
    ? apart
    : telling(points, others, named(scene, "message_bytes"));
  const lines = seriesBy(scene, points, inputs);
  const split = lines.flatMap((line) => withoutTwins(line.members, named(scene, "message_bytes")));
  if (split.length === lines.length) return lines;
  return namedApart(split.map((members) => ({ name: nameOf(members[0], inputs), members })));
}

/** One line for each design, through its message lengths. */
export function lengthCurves(scene: Scene, y: Quantity, logX: boolean, logY: boolean): PlaneFigure {
  const length: Quantity = {
    ...y,
    title: "Message length",
    unit: "bytes",
    format: formatNumber,
    value: ({ inputs }) => (inputs.message_bytes ? Number(inputs.message_bytes) : null),
    why: () => "it takes no message",
    spread: () => null,
  };
  const { drawn, gaps } = plottable(scene.points, [
    [length, logX],
    [y, logY],
  ]);
  const all = linesOf(scene, drawn);
  const lines = all.slice(0, MOST_SERIES);
  const kept = all.length > MOST_SERIES ? lines.flatMap(({ members }) => members) : drawn;
  const hasData = kept.some(({ inputs }) => Number(inputs.ad_bytes) > 0);
  const details = named(scene, "workload_variant", ...(hasData ? ["ad_bytes"] : []));
  const { context, notes } = captionOf(scene, kept, [y], { also: details });
  const mark = (point: Point) => markWithWhiskers(point, length, y, kept.length);
  notes.push(...whiskerNotes(kept, kept.map(mark)));
  if (lines.some(({ members }) => unequal(members, named(scene, "ad_bytes")).length > 0)) {
    notes.push("The associated data also changes along the lines.");
  }
  if (all.length > MOST_SERIES) {
    gaps.push(`The first ${MOST_SERIES} of ${count(all.length, "line")}. Filter to see others.`);
  }
  return {
    kind: "lines",
    title: `${y.title} against message length`,
    context,
    x: axisOf(length, logX),
    y: axisOf(y, logY),
    series: lines.map(({ name, style, members }) => ({
      name,
      style,
      marks: members.map(mark).sort((a, b) => a.x - b.x),
    })),
    fronts: [],
    staircase: null,
    notes: [...notes, ...gaps],
  };
}
