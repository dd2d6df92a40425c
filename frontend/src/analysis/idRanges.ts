const MOST_IDS = 1_000_000;

/** Ids as "1-4.9", short enough for an address when thousands are selected. */
export function encodeIds(ids: Iterable<number>): string {
  const runs: [number, number][] = [];
  for (const id of [...new Set(ids)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && run[1] === id - 1) run[1] = id;
    else runs.push([id, id]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(".");
}

export function decodeIds(text: string): Set<number> {
  const ids = new Set<number>();
  for (const run of text.split(".")) {
    const match = /^(\d{1,15})(?:-(\d{1,15}))?$/.exec(run);
    if (!match) continue;
    const last = Number(match[2] ?? match[1]);
    for (let id = Number(match[1]); id <= last && ids.size < MOST_IDS; id++) ids.add(id);
  }
  return ids;
}
