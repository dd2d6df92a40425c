import { seriesOf } from "./support/chart";
import { button, choose, expect, expectAccessible, test, UNTIL_MEASURED } from "./support/fixtures";

const compose = (page, draft) =>
  page.goto(`/new#${encodeURIComponent(JSON.stringify({ name: "", notes: "", ...draft }))}`);

test("a long grid is offered a search", async ({ page }) => {
  const set = { MHPMCounterNum: [...Array(30).keys()], MHPMCounterWidth: [8, 16, 32] };
  await compose(page, { sweep: [{ algorithm: ["ascon-128"], set }] });
  await button(page, "Search it instead").click();
  await expect(page.getByRole("group", { name: "Netlists" })).toContainText("90");
  await expect(button(page, "Start the search")).toBeEnabled();
});

test("a device is composed, searched to the end, and charted by its rate", async ({
  page,
  api,
  ascon,
}) => {
  const sweep = { algorithm: ["ascon-128"], workload: ["zigbee"], extensions: [[], ["zbkb"]] };
  await compose(page, { sweep: [sweep] });
  await button(page, /^Search the space/).click();
  await page.getByRole("switch", { name: /^Scenario/ }).click({ force: true });
  await page.getByRole("textbox", { name: "Calls per second" }).fill("2.5");
  await page.getByRole("switch", { name: /^Search/ }).click({ force: true });
  await choose(page, "Add a limit", "Area (kGE)");
  await page.getByRole("textbox", { name: "Area (kGE), at most" }).fill("40");
  await expect(page.getByRole("group", { name: "Designs" })).toContainText("2");
  await expectAccessible(page);
  await button(page, "Start the search").click();

  await expect(page).toHaveURL(/\/search$/);
  const id = page.url().split("/").at(-2);
  await expect(page.getByRole("heading", { name: "No design is left" })).toBeVisible(
    UNTIL_MEASURED,
  );
  const points = await api.pointsOf(id);
  for (const { label, metrics } of points) {
    const call = ascon.find(label, "zigbee").metrics;
    const power = 2.5e-3 * call.energy_nj + (1 - 2.5e-6 * call.time_us) * metrics.idle_power_uw;
    expect(metrics.battery_days).toBeCloseTo((225e3 * 3) / power / 24, 6);
  }
  await expect(page.getByRole("table", { name: "Optimal" }).getByRole("link")).toHaveCount(2);
  await expect(page.getByRole("table", { name: "Effects" })).toContainText("Adding zbkb");
  await expect(button(page, "Route the front")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Results" }).click();
  await page.getByText("Rate of calls").click();
  await expect(page.getByText(/^Longest life: #/)).toBeVisible();
  const atItsRate = (await seriesOf(page)).map(({ data }) => data.find(([rate]) => rate === 2.5));
  expect(Object.fromEntries(atItsRate.map(([, days, point]) => [point, days]))).toEqual(
    Object.fromEntries(points.map(({ id, metrics }) => [id, expect.closeTo(metrics.battery_days)])),
  );
});

test("a search ends at its budget as the best found, and takes more", async ({ page, api }) => {
  const search = { objectives: ["cycles", "memory_bytes"], budget: { points: 2 }, start: {} };
  const firmware = { implementation: ["rv32i", "rv32i-size"], optimisation: ["O2", "Os"] };
  const sweep = { algorithm: "ascon-128", workload: "zigbee", ...firmware };
  const { id } = await api.call("POST", "/studies", { search, sweep });
  await page.goto(`/studies/${id}`);
  const spent = page.getByRole("region", { name: "The budget is spent" });
  await expect(spent).toContainText("2 of 4 designs", UNTIL_MEASURED);
  await expect(page.getByRole("heading", { name: "Best found" })).toBeVisible();
  await button(page, "More budget").click();
  await button(page, "Search on").click();
  await expect(spent).toContainText("3 of 4 designs", UNTIL_MEASURED);
});
