/** The form runs what it shows, and loses nothing. */
import { button, expect, saved, test } from "./support/fixtures";
import { expectPoints, field, loadFile, onlyCycles, preview, runStudy, tick } from "./support/form";

const parsed = async (page, api) =>
  api.call("POST", "/studies/parse", { text: (await saved(page, button(page, "Save TOML"))).text });

test("a list without spaces is a list, and text that is not understood stays and blocks", async ({
  page,
  api,
}) => {
  await page.goto("/new");
  await tick(page, "zigbee").uncheck();
  await button(page, "Add sizes").click();
  const sizes = field(page, "Message bytes");
  await sizes.pressSequentially(",16,32,128");
  await sizes.clear();
  await sizes.pressSequentially("16,32,64,128");
  await expectPoints(page, 4);
  expect((await parsed(page, api)).sweep[0].workload[0].message_bytes).toEqual([16, 32, 64, 128]);

  const sent = [];
  page.on("download", (file) => sent.push(file.suggestedFilename()));
  page.on("request", (request) => request.url().endsWith("/studies") && sent.push(request.url()));
  for (const [text, cause] of [
    ["1 024", "could be one number or several"],
    ["16, 32, 6x4", "is neither a whole number nor a range"],
    ["0 to 64 by 0", "needs a step of at least 1"],
  ]) {
    await sizes.clear();
    await sizes.pressSequentially(text);
    await button(page, "Add another sweep").click();
    await expect(preview(page)).toContainText(new RegExp(`Message bytes in sweep 1.*${cause}`));
    await button(page, "Save TOML").click();
    await expect(page.getByText(new RegExp(`^Nothing was saved.*${cause}`))).toBeVisible();
    await button(page, "Run the study").click();
    await expect(sizes).toBeFocused();
    await page.reload();
    await expect(sizes).toHaveValue(text);
    await button(page, "Remove").last().click();
  }

  await sizes.fill("8");
  const more = button(page, "Other sizes, and given bytes");
  await more.click();
  await field(page, "Seeds").fill("one to three");
  await more.click();
  await expect(preview(page)).toContainText("Correct Seeds");
  await button(page, "Run the study").click();
  await more.click();
  await expect(field(page, "Seeds")).toHaveValue("one to three");
  expect(sent).toEqual([]);

  await field(page, "Seeds").fill("1 to 3");
  await onlyCycles(page);
  await expectPoints(page, 1);
  await page.getByRole("checkbox", { name: "A row for each seed" }).check();
  await expectPoints(page, 3);
  const points = await api.pointsOf(await runStudy(page));
  expect(new Set(points.map(({ workload }) => workload)).size).toBe(3);
  expect(points.map(({ message_bytes }) => message_bytes)).toEqual([8, 8, 8]);
});

test("a loaded file keeps what was typed, and each of its names can be corrected", async ({
  page,
  api,
  refusals,
}) => {
  refusals.push(422);
  await page.goto("/new");
  await field(page, "Name").fill("Mine");
  await field(page, "Notes").fill("An hour of thought");
  await loadFile(page, 'name = "Theirs"\n[[sweep]]\nalgorithm = "ascon-128"\ncore = "smal"');
  await expect(preview(page)).toContainText(/smal.*small/s);
  await expect(field(page, "Name")).toHaveValue("Mine");
  await expect(field(page, "Notes")).toHaveValue("An hour of thought");
  await tick(page, "small").check();
  await tick(page, "smal").click();
  await expectPoints(page, 1);

  const spelled = 'core = "Small"\nworkload = "ZigBee"\nextensions = "ZBKB"';
  await loadFile(page, `paper = "jelema"\n[[sweep]]\nalgorithm = "ASCON_128"\n${spelled}`);
  await expect(field(page, "Paper")).toHaveValue("jelema");
  await expect(preview(page)).toContainText(/jelema.*jellema/s);
  await expect(button(page, "Run the study")).toBeDisabled();
  await button(page, "No paper").click();
  for (const [before, after] of [
    ["small", "micro"],
    ["zigbee", "ipv6"],
    ["zbkb in variant 1", "xascon in variant 1"],
  ]) {
    await expect(tick(page, before)).toBeChecked();
    await tick(page, before).uncheck();
    await tick(page, after).check();
  }
  await expectPoints(page, 1);
  expect(await parsed(page, api)).toMatchObject({
    name: "Mine",
    paper: null,
    sweep: [{ core: ["micro"], workload: ["ipv6"], extensions: [["xascon"]] }],
  });
});

test("energy is ticked for CoreMark only when it will be measured", async ({ page }) => {
  const steps = page.getByRole("table", { name: "Steps to run" });
  await page.goto("/new?algorithm=coremark");
  await expect(steps).toContainText("synthesise");
  await expect(steps).not.toContainText("energy");
  await expect(tick(page, "energy")).not.toBeChecked();
  await tick(page, "energy").check();
  await expect(steps).toContainText("energy");
});

test("a draft survives other pages and a restart, and a double click runs it once", async ({
  page,
  api,
  server,
  refusals,
}) => {
  const go = (name) => page.getByRole("navigation").getByRole("link", { name }).click();
  await page.goto("/new");
  await field(page, "Name").fill("Half finished");
  await onlyCycles(page);
  await go("Examples");
  await expect(page.getByRole("heading", { name: "Examples" })).toBeVisible();
  await go("Compose");
  await expect(field(page, "Name")).toHaveValue("Half finished");
  await expectPoints(page, 1);

  refusals.push("ERR_CONNECTION");
  await server.restart(async () => {
    await tick(page, "ipv6").check();
    await expect(preview(page)).toContainText("No preview");
    await button(page, "Run the study").click();
    await expect(preview(page)).toContainText("The study was not queued");
  });
  await expectPoints(page, 2);
  await page.goto("/new");
  await expect(field(page, "Name")).toHaveValue("Half finished");
  await expectPoints(page, 2);

  await button(page, "Run the study").evaluate((run) => [run.click(), run.click()]);
  await expect(page.getByRole("heading", { name: "Half finished" })).toBeVisible();
  const { items } = await api.get("/studies?q=Half finished");
  expect(items).toHaveLength(1);
  await api.pointsOf(items[0].id);
  await go("Compose");
  await expect(field(page, "Name")).toHaveValue("");
});
