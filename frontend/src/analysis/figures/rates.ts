import type { Quantity } from "../columns";
import { COLOURS, type PlaneFigure } from "../figure";
import { count, formatNumber } from "../format";
import { distinct } from "../groups";
import { labelOf } from "../inputs";
import { telling, varying } from "../labels";
import { byPlace } from "../places";
import { type Lead, leadsOf, lineOf, powerAt, type RateLine } from "../rates";
import type { Rivalry } from "../rivals";
import { captionOf, markOf, type Scene } from "./scene";

const DAY = 86_400;
const JOULES_PER_MWH = 3.6;
const MOST_DECADES_BELOW = 5;
const MARKS_PER_DECADE = 3;
const MOST_GROUPS_NOTED = 4;

function lifeAt(line: RateLine, rate: number): number {
  const { mah = NaN, volts = NaN } = line.point.device?.battery ?? {};
  return (mah * volts * JOULES_PER_MWH * 1e6) / powerAt(line, rate) / DAY;
}

/** From below `lowest`, by way of the scenario's own rate, to the most that the design can do. */
function ratesOf({ callsPerSecond, most }: RateLine, lowest: number): number[] {
  const below = Math.min(
    MOST_DECADES_BELOW,
    1 + Math.max(1, Math.ceil(Math.log10(callsPerSecond / Math.min(most, lowest)))),
  );
  const rates = [];
  for (let step = -below * MARKS_PER_DECADE; ; step++) {
    const rate = callsPerSecond * 10 ** (step / MARKS_PER_DECADE);
    if (rate >= most) return [...rates, most];
    rates.push(rate);
  }
}

const leadText = ({ line, until }: Lead) => `#${line.point.id} up to ${formatNumber(until)}/s`;

/** Battery life, or without a battery the average power, against the rate of calls. */
export function rateCurves(
  scene: Scene,
  power: Quantity | undefined,
  rivalry: Rivalry,
): PlaneFigure {
  const groups = [...byPlace(scene.points, rivalry.places)]
    .map(([{ inputs }, members]) => ({
      inputs,
      lines: members.flatMap((point) => lineOf(point) ?? []),
    }))
    .filter(({ lines }) => lines.length > 0)
    .map((group) => ({ ...group, leads: leadsOf(group.lines) }));
  const all = groups.flatMap(({ lines }) => lines);
  const leaders = distinct(groups.flatMap(({ leads }) => leads.map(({ line }) => line)));
  const thriftyFirst = all.toSorted(
    (a, b) => powerAt(a, a.callsPerSecond) - powerAt(b, b.callsPerSecond),
  );
  const kept = new Set(
    distinct([...leaders, ...thriftyFirst]).slice(0, Math.max(COLOURS, leaders.length)),
  );
  const lines = all.filter((line) => kept.has(line));
  const drawn = lines.map(({ point }) => point);
  const hasBattery = drawn.every(({ device }) => device?.battery);
  const what = hasBattery ? "Battery life" : "Average power";

  const firstChange = Math.min(...groups.flatMap(({ leads }) => leads.map(({ until }) => until)));
  const told = telling(drawn, scene.varied);
  const { context, notes } = captionOf(scene, drawn, power ? [power] : []);
  const apart = varying(groups, rivalry.inputs);
  const leads = groups.slice(0, MOST_GROUPS_NOTED).map(({ inputs, leads }) => {
    const where = apart.length ? ` for ${labelOf(inputs, apart)}` : "";
    return `${hasBattery ? "Longest life" : "Least power"}${where}: ${leads.map(leadText).join(", then ")}.`;
  });
  if (lines.length < all.length) {
    notes.push(
      `${lines.length} of ${count(all.length, "design")}: those that lead at some rate, and the best at the scenario's. Filter to see others.`,
    );
  }
  if (all.length < scene.points.length) {
    notes.push(
      `${count(scene.points.length - all.length, "point")} not drawn, for an error or for lack of idle power.`,
    );
  }
  return {
    kind: "lines",
    title: `${what} against the rate of calls`,
    context,
    x: { title: "Calls per second", log: true, format: formatNumber },
    y: {
      title: hasBattery ? "Battery life (days)" : "Average power (µW)",
      log: true,
      format: formatNumber,
    },
    series: lines.map((line) => ({
      name: `#${line.point.id} ${labelOf(line.point.inputs, told)}`.trim(),
      marks: ratesOf(line, firstChange).map((rate) => ({
        ...markOf(line.point, rate, hasBattery ? lifeAt(line, rate) : powerAt(line, rate)),
        flagged: rate === line.most && line.point.flags.length > 0,
      })),
    })),
    fronts: [],
    staircase: null,
    notes: [
      ...(all.length > 1 ? leads : []),
      `The scenario has ${distinct(all.map(({ callsPerSecond }) => formatNumber(callsPerSecond))).join(" or ")} calls per second.`,
      "Worked out from each call's measured energy and the idle power, with all rates scaled together. A line ends where its core is always busy.",
      ...notes,
    ],
  };
}
