import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { barValues, pixelOf } from "./support/chart";
import {
  AWKWARD_NAME,
  button,
  choose,
  expect,
  expectAccessible,
  rowOf,
  test,
  UNTIL_MEASURED,
} from "./support/fixtures";

const OSU = "/usr/share/qflow/tech/osu018/osu018_stdcells";

test("a drained worker holds a study, which is cancelled and retried", async ({ page, api }) => {
  await page.goto("/queue");
  await button(page, /^Drain/).click();
  await expect(page.getByText("Drained", { exact: true })).toBeVisible();
  const sweep = {
    algorithm: "ascon-128",
    workload: { message_bytes: [3, 5], seed: Date.now() % 1e9 },
    measure: "cycles",
  };
  const { id } = await api.call("POST", "/studies", { name: "Held", sweep });
  const waiting = page.getByRole("table", { name: "Unfinished studies" });
  await expect(waiting).toContainText("Held2");
  await expectAccessible(page);

  await waiting.getByRole("link", { name: "Held" }).click();
  await expect(page.getByRole("alert")).toContainText(/worker/i);
  await button(page, "Cancel").click();
  await expect(page.getByText("0 of 2 done, 2 cancelled").first()).toBeVisible();
  await page.getByRole("link", { name: "Queue" }).click();
  await button(page, /^Resume/).click();
  await expect(button(page, /^Drain/)).toBeVisible();

  await page.goto(`/studies/${id}`);
  await button(page, "Retry 2 points").click();
  // Until the retry arrives, the API still calls the cancelled study done.
  await expect(page.getByText("2 of 2 done").first()).toBeVisible(UNTIL_MEASURED);
  const points = await api.pointsOf(id);
  await expect
    .poll(() => barValues(page))
    .toEqual(Object.fromEntries(points.map(({ id, metrics }) => [id, metrics.cycles])));
});

test("the steps that were cancelled can be filtered", async ({ page, api }) => {
  // A seed that is new to the cache, and more gate-level simulations than there are slots.
  const seed = Date.now() % 1e9;
  const workload = { message_bytes: { start: 1000, stop: 1030 }, seed };
  const sweep = { algorithm: "ascon-128", workload, measure: "energy" };
  const { id } = await api.call("POST", "/studies", { name: "Cut short", sweep });
  await page.goto(`/studies/${id}/progress`);
  await expect(button(page, /^energy/)).toContainText("of 31 done");
  await button(page, "Cancel").click();
  await expect(button(page, /^Retry/)).toBeVisible();

  await page.getByRole("radiogroup", { name: "Status of steps" }).getByText("Cancelled").click();
  const rows = page.getByRole("table", { name: "Steps" }).locator("tbody tr");
  await expect(rows.filter({ hasNotText: "Cancelled" })).toHaveCount(0);
  await expect(rows.first()).toContainText("Cancelled");
});

test("an added library fails, is retried under watch, and is compared with another", async ({
  page,
  api,
  server,
  ascon,
  refusals,
}) => {
  refusals.push(422);
  await page.goto("/technologies");
  await expect(page.getByRole("note")).toContainText("nangate45");
  await button(page.getByRole("region", { name: "nangate45" }), "Install").click();
  await expect(page.getByRole("alert")).toContainText(/Could not install it.*nangate45/s);
  await expectAccessible(page);

  const upload = async (label, name, text) => {
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByLabel(label, { exact: true }).click(),
    ]);
    await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  };
  // A comment makes the library new to the cache, so its synthesis really runs.
  const liberty = `/* ${randomUUID()} */\n${readFileSync(`${OSU}.lib`, "utf8")}`;
  await button(page, "Add your own library").click();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("our-cells");
  await upload("Liberty files", "cut.lib", liberty.slice(0, 20_000));
  await button(page, "Add the library").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/cut\.lib.*\d+/);
  await upload("Liberty files", "ours.lib", liberty);
  await upload("LEF files", "ours.lef", readFileSync(`${OSU}.lef`, "utf8"));
  await button(page, "Add the library").click();
  await expect(page.getByText("our-cells is ready for studies")).toBeVisible();

  const files = readdirSync(server.home, { recursive: true });
  const stored = join(
    server.home,
    files.find((name) => /our-cells.*\.lib/.test(name)),
  );
  const intact = readFileSync(stored);
  writeFileSync(stored, "damaged");
  const sweep = {
    core: "small",
    algorithm: "ascon-128",
    workload: "zigbee",
    technology: "our-cells",
    measure: "area",
  };
  const {
    id,
    points: [failed],
  } = await api.run("Ours", sweep);
  await page.goto(`/studies/${id}`);
  await expect(rowOf(page, failed)).toContainText("Failed");
  await page.getByRole("link", { name: "See why" }).click();
  await expect(page.getByRole("table", { name: "Steps" })).toContainText(failed.error);

  writeFileSync(stored, intact);
  await button(page, "Retry 1 point").click();
  await expect(button(page, /^simulate/)).toContainText("1 of 1 done");
  await page
    .getByRole("region", { name: "Running now" })
    .getByRole("button", { name: "Log of synthesise" })
    .click();
  await expect(page.getByText("Following the step as it runs.")).toBeVisible();
  await expect(page.getByText("The step has ended.")).toBeVisible(UNTIL_MEASURED);
  await expect(page.getByRole("log")).toContainText(/abc|yosys/i);
  await page.keyboard.press("Escape");
  await expect(button(page, /^timing/)).toContainText("1 of 1 done", UNTIL_MEASURED);
  await expectAccessible(page);

  const [ours] = await api.pointsOf(id);
  await page.goto(`/compare?study=${id}&chart=pareto&x=area_kge&y=cycles`);
  await choose(page, "Studies to compare", AWKWARD_NAME);
  await expect(page.locator("tr[data-point]")).toHaveCount(9);
  await expect(page.getByRole("alert")).toContainText(
    "These points mix technologies (our-cells, osu018)",
  );
  // No ratio reaches across technologies.
  await expect(rowOf(page, ours)).toContainText("Baseline");
  const { metrics } = ascon.find("small", "ipv6");
  await page.mouse.move(...(await pixelOf(page, metrics.area_kge, metrics.cycles)));
  await expect(page.getByRole("tooltip")).toContainText(AWKWARD_NAME);
});
