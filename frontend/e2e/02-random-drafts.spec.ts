/** Drafts are made by clicking and typing, and the test works out their points by itself. */
import fc from "fast-check";
import { button, choose, expect, saved, test } from "./support/fixtures";
import { expectPoints, field, loadFile, onlyCycles, runStudy, tick } from "./support/form";

const PACKETS = { zigbee: [25, 86], ipv6: [40, 1224] };
const some = (values, minLength = 1) => fc.shuffledSubarray(values, { minLength, maxLength: 2 });

const typedList = (values) =>
  fc
    .tuple(some(values), fc.constantFrom(",", ", ", " ", "; "))
    .map(([numbers, gap]) => ({ numbers, text: numbers.join(gap) }));

const typedSizes = fc.oneof(
  typedList([0, 7, 16, 33, 64]),
  fc.constantFrom(
    { text: "8 to 16 by 8", numbers: [8, 16] },
    { text: "16..64 times 4", numbers: [16, 64] },
    { text: "5-6, 64", numbers: [5, 6, 64] },
  ),
);

const sweeps = fc.record({
  algorithms: some(["ascon-128", "ascon-128a"]),
  extensions: fc.constantFrom([[]], [["zbkb"]], [[], ["zbkb"]], [["xascon"], ["xascon"]]),
  packets: some(Object.keys(PACKETS), 0),
  sizes: typedSizes,
  data: fc.constantFrom(0, 3),
  offsets: fc.constantFrom([], [], ["1"], ["0", "2"]),
});

async function fill(page, card, sweep) {
  await onlyCycles(card);
  if (sweep.algorithms.includes("ascon-128a")) await choose(page, "Algorithm", /^ascon-128a/);
  if (!sweep.algorithms.includes("ascon-128")) await choose(page, "Algorithm", /^ascon-128\s/);
  for (const [index, set] of sweep.extensions.entries()) {
    if (index > 0) await button(card, "Add a variant").click();
    for (const name of set) await tick(card, `${name} in variant ${index + 1}`).check();
  }
  for (const name of Object.keys(PACKETS))
    await tick(card, name).setChecked(sweep.packets.includes(name));
  await button(card, "Add sizes").click();
  await field(card, "Message bytes").fill(sweep.sizes.text);
  await field(card, "Associated data bytes").fill(String(sweep.data));
  if (sweep.offsets.length) {
    await button(card, /^Buffer offset/).click();
    await field(card, "Buffer offset").fill(sweep.offsets.join(","));
  }
}

function pointsOf({ algorithms, extensions, packets, sizes, data, offsets }) {
  const workloads = [
    ...packets.map((name) => PACKETS[name]),
    ...sizes.numbers.map((size) => [data, size]),
  ];
  const axes = [algorithms, extensions, workloads, offsets.length ? offsets : ["0"]];
  return axes
    .reduce((rows, axis) => rows.flatMap((row) => axis.map((value) => [...row, value])), [[]])
    .map((row) => row.join(" "));
}

/** All that the sweeps of the form show: their text, ticks and fields, and the default in an empty one. */
const formState = (page) =>
  page.getByRole("region", { name: /^Sweep \d/ }).evaluateAll((cards) =>
    cards.map((card) => ({
      picked: [...card.querySelectorAll("[class*=Pill-label]")].map((pill) => pill.textContent),
      fields: [...card.querySelectorAll("input:not([type=hidden])")].map((input) =>
        input.type === "checkbox" ? input.checked : input.value || input.placeholder,
      ),
    })),
  );

const drafts = fc.sample(fc.array(sweeps, { minLength: 1, maxLength: 2 }), { seed: 3, numRuns: 6 });

for (const [number, draft] of drafts.entries()) {
  test(`random draft ${number + 1}: the form, its file, the preview and the points agree`, async ({
    page,
    api,
  }) => {
    const wanted = [...new Set(draft.flatMap(pointsOf))].sort();
    await page.goto("/new");
    for (const [index, sweep] of draft.entries()) {
      if (index > 0) await button(page, "Add another sweep").click();
      await fill(page, page.getByRole("region", { name: `Sweep ${index + 1}` }), sweep);
    }
    await field(page, "Name").focus();
    await expectPoints(page, wanted.length);
    const shown = await formState(page);
    const { text } = await saved(page, button(page, "Save TOML"));

    const fromForm = await api.pointsOf(await runStudy(page));
    const written = await api.call("POST", "/studies/parse", { text });
    const fromFile = (await api.run(written.name, ...written.sweep)).points;
    for (const points of [fromForm, fromFile]) {
      const ran = points.map((point) => {
        expect(point).toMatchObject({ status: "done", core: "small", measure: ["cycles"] });
        const sizes = [point.ad_bytes, point.message_bytes];
        return [point.algorithm, point.extensions, sizes, point.alignment].join(" ");
      });
      expect(ran.sort()).toEqual(wanted);
    }

    await page.goto("/new");
    await loadFile(page, text);
    await expect.poll(() => formState(page)).toEqual(shown);
    await expectPoints(page, wanted.length);
  });
}
