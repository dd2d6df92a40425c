export interface Objective<T> {
  value: (item: T) => number | null;
  better: "lower" | "higher";
}

interface Scored<T> {
  item: T;
  costs: number[];
}

function dominates(a: readonly number[], b: readonly number[]): boolean {
  let better = false;
  for (let index = 0; index < a.length; index++) {
    const difference = (a[index] ?? 0) - (b[index] ?? 0);
    if (difference > 0) return false;
    if (difference < 0) better = true;
  }
  return better;
}

function lexicographic<T>(a: Scored<T>, b: Scored<T>): number {
  for (let index = 0; index < a.costs.length; index++) {
    const difference = (a.costs[index] ?? 0) - (b.costs[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** The items that no other beats. Ties all stay; one that lacks an objective takes no part. */
export function paretoFront<T>(items: readonly T[], objectives: readonly Objective<T>[]): T[] {
  if (objectives.length === 0) return [];
  const scored: Scored<T>[] = [];
  for (const item of items) {
    const costs = [];
    for (const { value, better } of objectives) {
      const found = value(item);
      if (found !== null) costs.push(better === "lower" ? found : -found);
    }
    if (costs.length === objectives.length) scored.push({ item, costs });
  }

  // In this order only an earlier item can dominate a later one, and with two objectives
  // the last one on the front is the only one worth asking.
  const front: Scored<T>[] = [];
  for (const candidate of scored.sort(lexicographic)) {
    const rivals = objectives.length <= 2 ? front.slice(-1) : front;
    if (!rivals.some((rival) => dominates(rival.costs, candidate.costs))) front.push(candidate);
  }
  return front.map(({ item }) => item);
}
