/** A changed mind: more measurements, fewer sweeps, fewer studies. */
import { button, expect, rowIds, rowOf, shown, test } from "./support/fixtures";
import { expectPoints, field, fromMenu, preview, runStudy, tick } from "./support/form";

const CYCLES = { algorithm: "ascon-128", workload: "zigbee", measure: "cycles" };

test("added energy fills the rows that are there, and a sweep can be removed", async ({
  page,
  api,
  ascon,
}) => {
  const { id, points } = await api.run("Growing", { ...CYCLES, extensions: [[], ["zbkb"]] });
  const ids = points.map(({ id }) => id);
  await page.goto(`/studies/${id}`);
  await fromMenu(page, "Add sweeps");
  await expect(preview(page)).toContainText("Not counted: 2 points that it has already");
  await expectPoints(page, 0);
  await expect(button(page, "Add and run")).toBeDisabled();
  await tick(page, "energy").check();
  await expect(preview(page)).toContainText("0 new; 2 that the study has, and that gain");
  await runStudy(page, "Add and run");
  await api.pointsOf(id);
  await expect.poll(() => rowIds(page)).toEqual(ids);
  await expect
    .poll(() => shown(page, points[0], "energy_nj"))
    .toBeCloseTo(ascon.find("small", "zigbee").metrics.energy_nj, -1);

  await fromMenu(page, "Add sweeps");
  await tick(page, "ipv6").check();
  await expectPoints(page, 2);
  await runStudy(page, "Add and run");
  await expect.poll(() => rowIds(page)).toHaveLength(4);

  await page.getByRole("link", { name: "Definition" }).click();
  for (const [sweep, consequence] of [
    [3, "This deletes 2 points that no other sweep has."],
    [2, "It takes from 2 points what only it measured."],
  ]) {
    await button(page, `Remove sweep ${sweep}`).click();
    await expect(page.getByRole("dialog")).toContainText(consequence);
    await button(page.getByRole("dialog"), "Remove").click();
    await expect(button(page, `Remove sweep ${sweep}`)).toBeHidden();
  }
  await page.getByRole("link", { name: "Results" }).click();
  await expect.poll(() => rowIds(page)).toEqual(ids);
  await expect(rowOf(page, points[0]).locator('[data-column="energy_nj"]')).toBeHidden();
  expect((await api.pointsOf(id)).map(({ metrics }) => metrics)).toEqual(
    points.map(({ metrics }) => metrics),
  );
});

test("a deleted study leaves the selection, and its empty page is left", async ({ page, api }) => {
  for (let number = 1; number <= 26; number++)
    await api.call("POST", "/studies", { name: `Paged ${number}`, sweep: CYCLES });
  await page.goto("/?q=Paged");
  await tick(page, "Select Paged 26").click();
  await button(page, "next page").click();
  await tick(page, "Select Paged 1").click();
  await expect(page.getByRole("link", { name: "Compare 2" })).toBeVisible();
  await fromMenu(page, "Delete");
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByRole("link", { name: "Compare 1" })).toBeVisible();
  await expect(page.getByRole("table").getByRole("link")).toHaveCount(25);
  await expect(button(page, "next page")).toBeHidden();
  for (const { id } of (await api.get("/studies?q=Paged")).items)
    await api.call("DELETE", `/studies/${id}`);
});

test("a blank name is refused in words", async ({ page, api, refusals }) => {
  refusals.push(422);
  await page.goto(`/studies/${(await api.run("Named", CYCLES)).id}`);
  await fromMenu(page, "Rename or annotate");
  await field(page, "Name").fill("  ");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText(/name: it cannot be empty/i);
});
