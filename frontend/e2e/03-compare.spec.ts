/** Studies that mix cores, conditions and measurements, each with its right figures. */
import { barsOf } from "./support/chart";
import {
  button,
  csvRows,
  expect,
  expectAccessible,
  rowOf,
  saved,
  shown,
  test,
  UNTIL_MEASURED,
} from "./support/fixtures";

const ASCON = { algorithm: "ascon-128", workload: "zigbee" };
const BOTH = { ...ASCON, extensions: [[], ["zbkb"]] };
/** With the noise of single syntheses. */
const ZBKB_OVERHEAD = /^\+2\.\d \(\+[12]\.\d to \+[34]\.\d\)$/;

const cell = (page, point, column) => rowOf(page, point).locator(`[data-column="${column}"]`);
const withZbkb = (points) => points.filter(({ extensions }) => extensions.length > 0);
const plain = (points) => points.filter(({ extensions }) => extensions.length === 0);

async function expectAbout28Saved(page, point) {
  await expect(cell(page, point, "energy_saved")).toHaveText(/^2[78]\.\d$/, UNTIL_MEASURED);
}

test("each core with Zbkb is compared with the same core without", async ({ page, api }) => {
  const sweep = { ...BOTH, core: ["micro", "small"], measure: "area" };
  const { id, points } = await api.run("Two cores", sweep);
  const [micro, small] = plain(points);
  const zbkb = withZbkb(points).find(({ core }) => core === "small");
  await page.goto(`/studies/${id}?metric=area_overhead`);
  await expect(cell(page, zbkb, "speed_up")).toHaveText("1.60");
  await expect(cell(page, zbkb, "area_overhead")).toHaveText(ZBKB_OVERHEAD);
  await expect(cell(page, zbkb, "baseline")).toHaveText(`#${small.id}: no extension · rv32i`);
  await expect(page.locator("figcaption")).toContainText(
    `Baselines: micro · no extension · portable (#${micro.id}); small · no extension · rv32i (#${small.id}).`,
  );

  // Another core may be chosen, and is then named: on screen, and in what is exported.
  await rowOf(page, micro).getByRole("checkbox").check();
  await button(page, "Use as baseline").click();
  await expect(cell(page, zbkb, "speed_up")).toHaveText("2.25");
  await expect(cell(page, zbkb, "baseline")).toHaveText(
    `#${micro.id}: micro · no extension · portable`,
  );
  await expect(page.locator("figcaption")).toContainText("Baseline: micro · no extension");
  await page.getByRole("searchbox").fill("small zbkb");
  await expect(page.locator("tr[data-point]")).toHaveCount(1);
  await button(page, "Export table").click();
  const [row] = csvRows(await saved(page, page.getByRole("menuitem", { name: /^CSV/ })));
  expect(Number(row.baseline)).toBe(micro.id);
  expect(100 * row.area_overhead).toBeCloseTo(await shown(page, zbkb, "area_overhead"), 1);
});

test("no ratio crosses wait states", async ({ page, api }) => {
  const sweep = { ...BOTH, set: { WaitStates: [0, 2] }, measure: "cycles" };
  const { id, points } = await api.run("Wait states", sweep);
  const slow = withZbkb(points).find(({ parameters }) => parameters.WaitStates === 2);
  await page.goto(`/studies/${id}`);
  await expect(cell(page, slow, "set.WaitStates")).toHaveText("2");
  await expect(cell(page, slow, "cycles")).toHaveText("22,487");
  await expect(cell(page, slow, "speed_up")).toHaveText("1.52");
});

test("two SRAM sizes show, and give no ratio until one click measures the baseline", async ({
  page,
  api,
}) => {
  const { id, points } = await api.run(
    "Two SRAM sizes",
    { ...ASCON, sram_kib: 64 },
    { ...ASCON, extensions: ["zbkb"], sram_kib: 8 },
  );
  const [large, zbkb] = points;
  await page.goto(`/studies/${id}`);
  await expect(cell(page, large, "sram_kib")).toHaveText("64");
  await expect(cell(page, zbkb, "sram_kib")).toHaveText("8");
  await expect(page.getByRole("button", { name: "SRAM (KiB)" })).toHaveCount(2);
  await expect
    .poll(async () => (await barsOf(page)).map((bar) => `${bar.series} ${bar.category}`))
    .toEqual([expect.stringContaining("64 KiB SRAM"), expect.stringContaining("8 KiB SRAM")]);
  const reason = /no point on small without extensions .*8 KiB SRAM/;
  await expect(cell(page, zbkb, "energy_saved").getByRole("img")).toHaveAccessibleName(reason);
  const note = page.getByRole("note", { name: "Missing baselines" });
  await expect(note).toContainText(reason);
  await expectAccessible(page);

  await button(note, "Measure the missing baseline").click();
  await expectAbout28Saved(page, zbkb);
  await expect(note).toBeHidden();
  await expect(page.locator("tr[data-point]")).toHaveCount(3);
});

test("the fastest firmware is the baseline, not the first", async ({ page, api }) => {
  const { id, points } = await api.run(
    "Cycles first",
    { ...ASCON, implementation: "rv32i-size", measure: "cycles" },
    BOTH,
  );
  const [, fastest, zbkb] = points;
  await page.goto(`/studies/${id}`);
  await expect(cell(page, zbkb, "baseline")).toHaveText(`#${fastest.id}: no extension · rv32i`);
  await expect(cell(page, zbkb, "speed_up")).toHaveText("1.60");
  await expect(cell(page, zbkb, "area_overhead")).toHaveText(ZBKB_OVERHEAD);
  await expectAbout28Saved(page, zbkb);
});

test("a lone point with an extension is offered its baseline", async ({ page, api }) => {
  const { id, points } = await api.run("Alone", {
    ...ASCON,
    extensions: "zbkb",
    measure: "cycles",
  });
  await page.goto(`/studies/${id}`);
  await expect(cell(page, points[0], "cycles")).toBeVisible();
  await expect(cell(page, points[0], "speed_up")).toHaveCount(0);
  await button(page, "Measure the missing baseline").click();
  await expect(cell(page, points[0], "speed_up")).toHaveText("1.60");
  await expect(page.getByRole("note", { name: "Missing baselines" })).toBeHidden();
});

test("the speed-up at Fmax is one click away, and only between netlists mapped for speed", async ({
  page,
  api,
}) => {
  const { id, points } = await api.run("At Fmax", { ...BOTH, core: "micro", measure: "area" });
  await page.goto(`/studies/${id}?cols=strategy,extensions,speed_up_at_fmax,area_overhead`);
  const ratio = cell(page, points[1], "speed_up_at_fmax");
  await expect(ratio.getByRole("img")).toHaveAccessibleName(/mapped for area/);
  await expect(cell(page, points[1], "area_overhead")).toHaveText(
    /^\+[\d.]+ \(\+[\d.]+ to \+[\d.]+\)$/,
  );

  await button(page.getByRole("note", { name: "Mapped for area" }), "Map them for speed").click();
  const last = page.locator('tr[data-point] [data-column="speed_up_at_fmax"]').nth(3);
  await expect(last).toHaveText(/^\d\.\d+$/, UNTIL_MEASURED);
  const [without, extended] = (await api.pointsOf(id)).slice(2).map(({ metrics }) => metrics);
  const expected = without.time_at_fmax_us / extended.time_at_fmax_us;
  expect(Number(await last.textContent())).toBeCloseTo(expected, 2);
  await expect(ratio).toHaveText("n/a");
});
