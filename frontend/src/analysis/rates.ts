/** A device at other rates of calls, all scaled together. The server's `reporting/rates.py` does the same. */
import type { Point } from "./point";

export interface RateLine {
  point: Point;
  /** In the scenario. */
  callsPerSecond: number;
  idleUw: number;
  /** What a call takes, on average, beyond idling for its time. */
  callUj: number;
  /** The rate at which the core is always busy. */
  most: number;
}

export interface Lead {
  line: RateLine;
  until: number;
}

export const powerAt = ({ idleUw, callUj }: RateLine, rate: number) => idleUw + rate * callUj;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** None for a point that is not done, or has an error that no lower rate mends. */
export function lineOf(point: Point): RateLine | undefined {
  const { device, metrics, status, flags } = point;
  const { idle_power_uw: idleUw, duty_cycle: duty } = metrics;
  const hasError = flags.some(
    ({ severity, code }) => severity === "error" && code !== "falls-behind",
  );
  if (!device || status !== "done" || hasError || typeof idleUw !== "number" || !duty)
    return undefined;
  const callsPerSecond = sum(device.calls.map((call) => call.per_second));
  const inCalls = sum(
    device.calls.map((call) => (call.per_second * (call.metrics.energy_nj ?? NaN)) / 1000),
  );
  const callUj = (inCalls - duty * idleUw) / callsPerSecond;
  return { point, callsPerSecond, idleUw, callUj, most: callsPerSecond / duty };
}

/** From the lowest rate up. The leader stays until a flatter line crosses it, or it cannot keep up. */
export function leadsOf(lines: readonly RateLine[]): Lead[] {
  const leads: Lead[] = [];
  const thriftiest = (among: readonly RateLine[], rate: number) =>
    among.toSorted((a, b) => powerAt(a, rate) - powerAt(b, rate) || a.callUj - b.callUj)[0];
  let rate = 0;
  for (let leader = thriftiest(lines, 0); leader;) {
    const line: RateLine = leader;
    const [crossing] = lines
      .filter(({ callUj }) => callUj < line.callUj)
      .map((other) => ({
        other,
        at: Math.max(rate, (other.idleUw - line.idleUw) / (line.callUj - other.callUj)),
      }))
      .filter(({ other, at }) => at < Math.min(line.most, other.most))
      .sort((a, b) => a.at - b.at || a.other.callUj - b.other.callUj);
    const until = crossing?.at ?? line.most;
    if (until > rate) leads.push({ line, until });
    rate = until;
    leader =
      crossing?.other ??
      thriftiest(
        lines.filter(({ most }) => most > until),
        until,
      );
  }
  return leads;
}
