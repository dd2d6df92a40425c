import { existsSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { button, expect, expectAccessible, rowOf, saved, shown, test } from "./support/fixtures";
import { ROOT } from "./support/server";

const LIBRARY = join(ROOT, "../shared/pdk/nangate45");

test("without OpenROAD, the form and the dialog say so", async ({ page, api, ascon }) => {
  const { problem } = await api.get("/layouts/support");
  test.skip(!problem, "the worker has OpenROAD");
  await page.goto("/new");
  await expect(page.getByText(problem)).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "layout", exact: true })).toBeDisabled();

  await page.goto(`/studies/${ascon.id}?chart=pareto`);
  await button(page, "Route the front").click();
  await expect(page.getByRole("dialog")).toContainText(problem);
  await expect(button(page, /^Route \d/)).toHaveCount(0);
  await expectAccessible(page);
});

test("a selected point is routed, and shown beside its estimate", async ({ page, api, server }) => {
  const { problem } = await api.get("/layouts/support");
  test.skip(Boolean(problem), "the worker has no OpenROAD");
  test.skip(!existsSync(LIBRARY), "the outside test data (../shared) is not here");
  server.cli(["tech", "install", "nangate45", "--from", LIBRARY]);
  try {
    const sweep = { algorithm: "ascon-128", workload: "zigbee", technology: "nangate45" };
    const { id } = await api.run("To be routed", sweep);
    await page.goto(`/studies/${id}`);
    await page.locator("tr[data-point]").getByRole("checkbox").check();
    await button(page, "Route these").click();
    await expectAccessible(page);
    await button(page, "Route 1 point").click();
    await expect(page.locator("tr[data-point]")).toHaveCount(2);

    const [estimate, routed] = await api.pointsOf(id);
    await expect(rowOf(page, routed)).toContainText("globally routed");
    await expect(rowOf(page, estimate)).toContainText("not routed");
    expect(await shown(page, routed, "area_kge")).toBeCloseTo(routed.metrics.area_kge, 1);

    await page.goto(`/points/${routed.id}`);
    const blocks = Object.keys(routed.breakdowns.area_um2_by_block);
    await expect(page.getByRole("img", { name: /^The placed cells/ }).locator("path")).toHaveText(
      blocks,
    );
    const areas = [estimate, routed].map(({ metrics }) => metrics.area_kge.toFixed(2));
    await expect(page.getByRole("row", { name: /^Area \(kGE\)/ })).toContainText(areas.join(""));
    await expectAccessible(page);

    const file = (name) => saved(page, page.getByRole("link", { name, exact: true }));
    expect(gunzipSync((await file("DEF")).bytes).toString()).toContain("DESIGN dse_top ;");
    expect(gunzipSync((await file("SPEF")).bytes).toString()).toContain("*D_NET clk_i");
    expect((await file("Netlist")).text).toContain("CLKBUF_X3");
    expect((await saved(page, button(page, "Save as SVG"))).text).toContain(">clock tree</text>");
  } finally {
    server.cli(["tech", "remove", "nangate45"]);
  }
});
