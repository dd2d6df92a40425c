/** Mixed studies: nothing stands for a point that it does not describe. */
import { has, pdfText } from "../src/testing/tools";
import { barsOf, seriesOf } from "./support/chart";
import { button, expect, rowIds, rowOf, saved, test } from "./support/fixtures";

const sweep = (more) => ({
  algorithm: "ascon-128",
  workload: "zigbee",
  measure: "cycles",
  ...more,
});
const wordsOf = async (page) =>
  (await barsOf(page)).sort((a, b) => a.id - b.id).map((bar) => `${bar.category} / ${bar.series}`);

test("each bar stands over its own algorithm and workload", async ({ page, api }) => {
  for (const [axis, values] of [
    ["algorithm", ["ascon-128", "chacha20-poly1305", "ascon-128a"]],
    ["workload", ["zigbee", "ipv6"]],
  ]) {
    await page.goto(`/studies/${(await api.run("Bars", sweep({ [axis]: values }))).id}`);
    await expect
      .poll(async () =>
        (await wordsOf(page)).map((words) => words.split(" ").filter((w) => values.includes(w))),
      )
      .toEqual(values.map((value) => [value]));
  }
});

test("two ciphers at their own lengths are two lines", async ({ page, api }) => {
  const lengths = { "ascon-128": [8, 24, 40], "chacha20-poly1305": [64, 128, 256] };
  const sweeps = Object.entries(lengths).map(([algorithm, message_bytes]) =>
    sweep({ algorithm, workload: { message_bytes } }),
  );
  await page.goto(`/studies/${(await api.run("Lengths", ...sweeps)).id}?chart=length`);
  await expect
    .poll(async () =>
      (await seriesOf(page))
        .filter(({ id }) => !id?.match(/^\w/))
        .map(({ name, data }) => [name.split(" ")[0], data.map(([bytes]) => bytes)]),
    )
    .toEqual(Object.entries(lengths));
});

test("inputs that change together both show, and the filter knows the screen's words", async ({
  page,
  api,
}) => {
  const { id, points } = await api.run(
    "Together",
    sweep({ workload: "ipv6", optimisation: "O2" }),
    sweep({ extensions: "zbkb", optimisation: "Os" }),
  );
  const [plain, zbkb] = points;
  await page.goto(`/studies/${id}`);
  await expect(rowOf(page, plain)).toContainText("ipv6");
  await expect(rowOf(page, zbkb)).toContainText("zigbee");
  expect(await wordsOf(page)).toEqual([
    expect.stringContaining("ipv6"),
    expect.stringContaining("zigbee"),
  ]);
  for (const [words, point] of [
    ["none", plain],
    ["-Os", zbkb],
    ["no extension", plain],
    [`#${zbkb.id}`, zbkb],
  ]) {
    await page.getByRole("searchbox").fill(words);
    await expect.poll(() => rowIds(page)).toEqual([point.id]);
  }
});

test("Use as baseline says what it did, even where that is nothing", async ({ page, api }) => {
  const use = async (id, point) => {
    await page.goto(`/studies/${id}`);
    await rowOf(page, point).getByRole("checkbox").check();
    await button(page, "Use as baseline").click();
  };
  const one = await api.run("One design", sweep({ workload: ["zigbee", "ipv6"] }));
  await use(one.id, one.points[1]);
  await expect(page.getByText(/is now the baseline of 1 other point/)).toBeVisible();
  await expect(rowOf(page, one.points[0])).toContainText(`#${one.points[1].id}: ipv6`);

  const two = await api.run(
    "Two programs",
    sweep({ implementation: "rv32i" }),
    sweep({ implementation: "rv32i-size", workload: "ipv6" }),
  );
  await use(two.id, two.points[0]);
  await expect(page.getByText(/No other point is compared with.*open Baseline/)).toBeVisible();
});

test("a saved figure names its baseline and what its points share", async ({ page, ascon }) => {
  test.skip(!has("pdftotext", "-v"), "reading the PDF needs Debian's poppler-utils");
  await page.goto(`/studies/${ascon.id}?f.workload=ipv6&metric=energy_saved`);
  await button(page, "Export figure").click();
  const text = pdfText((await saved(page, button(page, "PDF"))).path).replace(/\s+/g, " ");
  for (const fact of ["Baseline: no extension", "encrypt", "small", "ipv6", "osu018", "50 MHz"])
    expect(text).toContain(fact);
});
