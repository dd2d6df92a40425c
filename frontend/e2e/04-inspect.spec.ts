import { gunzipSync } from "node:zlib";
import { seriesOf } from "./support/chart";
import {
  button,
  expect,
  expectAccessible,
  rowOf,
  saved,
  test,
  UNTIL_MEASURED,
} from "./support/fixtures";

const row = (page, table, name) =>
  page
    .getByRole("table", { name: table, exact: true })
    .getByRole("row")
    .filter({ has: page.getByRole("cell", { name, exact: true }) });
const whole = (number) => number.toLocaleString("en");

test("a point shows its metrics, profile, blocks, trace, path, logs and files", async ({
  page,
  api,
  ascon,
}) => {
  const point = await api.get(`/points/${ascon.find("small+zbkb", "zigbee").id}`);
  const result = (role) => point.steps.find((step) => step.role === role).result;
  const tab = (name) => page.getByRole("tab", { name }).click();
  await page.goto(`/studies/${ascon.id}`);
  await rowOf(page, point).getByText("zigbee").click();

  const { metrics } = await api.get("/catalog");
  await expect(row(page, "Metrics", "Code")).toHaveText(
    `Code${whole(point.metrics.code_bytes)}B${metrics.code_bytes.method}.`,
  );
  await expect(page.getByRole("table", { name: "Missing values" })).toContainText(
    point.missing.luts,
  );
  await expect(page.getByRole("table", { name: "Tools" })).toContainText(
    `yosys${point.tools.yosys}`,
  );
  await expect(page.getByRole("region", { name: "Command" })).toHaveText(point.command);
  await expectAccessible(page);

  await tab("Profile");
  for (const [table, breakdown] of [
    ["Cycles by function", "cycles_by_function"],
    ["Cycles by phase", "cycles_by_phase"],
    ["Instructions by class", "instructions_by_class"],
  ]) {
    const [name, value] = Object.entries(point.breakdowns[breakdown]).sort(
      (a, b) => b[1] - a[1],
    )[0];
    await expect(row(page, table, name)).toContainText(whole(value));
  }

  await tab("Area and timing");
  await expect(row(page, "Area by block", "zbkb")).toContainText(
    point.breakdowns.area_kge_by_block.zbkb.toPrecision(4),
  );
  const path = result("timing").critical_path;
  await expect(
    page.getByRole("table", { name: "Critical path" }).getByRole("row").last(),
  ).toContainText(path.at(-1).pin);
  await expectAccessible(page);

  await tab("Energy");
  await expect(page).toHaveURL(/energy/);
  await page.reload();
  await expect
    .poll(async () => (await seriesOf(page))[0]?.data.map(([, power]) => power))
    .toEqual(result("energy").trace.power_mw);
  const glitches = (await seriesOf(page))[1].data.map(([, power]) => power);
  expect(glitches).toEqual(result("energy").trace.glitch_mw);
  const share = (name) => point.breakdowns[`energy_${name}_nj_by_block`].multiplier;
  await expect(row(page, "Core energy by block", "multiplier")).toContainText(
    `${Math.round((100 * share("glitch")) / share("core"))}%`,
  );
  await expect(row(page, "Core energy by block", "zbkb")).toContainText(
    point.breakdowns.energy_core_nj_by_block.zbkb.toPrecision(4),
  );

  await tab("Logs and files");
  const file = (name) => saved(page, page.getByRole("link", { name }));
  expect((await file("firmware.elf")).bytes.subarray(0, 4).toString("latin1")).toBe("\x7fELF");
  expect((await file("firmware.dis")).text).toContain("rori");
  const netlist = await file(/netlist\.v/);
  expect(
    netlist.name.endsWith(".gz") ? gunzipSync(netlist.bytes).toString() : netlist.text,
  ).toContain("endmodule");
  expect((await file("critical-path.txt")).text).toContain("slack");
  await button(page, "Log of compile").click();
  await expect(page.getByRole("log")).toContainText("gcc");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("log")).toBeHidden();

  await page.getByRole("textbox", { name: "Cycles" }).fill("200");
  await button(page, "Record").click();
  await expect(page.getByRole("link", { name: "waveform.fst" })).toBeVisible(UNTIL_MEASURED);
  expect((await file("instructions.txt")).text.split("\n").length).toBeGreaterThan(100);
});

test("a point names what depends on a secret, and shows its call tree", async ({ page, api }) => {
  const sweep = { algorithm: "idea", measure: "cycles", timing_check: 1 };
  const [point] = (await api.run("Timing", sweep)).points;
  const [finding] = point.timing_evidence.findings;
  await page.goto(`/points/${point.id}`);
  await expect(row(page, "Findings", "Branch")).toContainText(
    `multiply, ${finding.file}:${finding.line}`,
  );
  await expect(page.getByRole("table", { name: "Cycles of the inputs" })).toContainText(
    whole(point.timing_evidence.cycles.max),
  );
  await expectAccessible(page);

  await page.getByRole("tab", { name: "Profile" }).click();
  const [root, , leaf] = point.call_tree;
  await expect(row(page, "Call tree", leaf.function)).toContainText(whole(leaf.cycles));
  await expectAccessible(page);
  await button(page, `Callees of ${root.function}`).click();
  await expect(row(page, "Call tree", leaf.function)).toBeHidden();
});

test("two points side by side show what differs", async ({ page, ascon }) => {
  const [a, b] = [ascon.find("small", "ipv6"), ascon.find("small+xascon", "ipv6")];
  await page.goto(`/studies/${ascon.id}`);
  for (const point of [a, b]) await rowOf(page, point).getByRole("checkbox").check();
  await page.getByRole("link", { name: "Side by side" }).click();

  const inputs = page.getByRole("table", { name: "Inputs and tools" }).locator("tbody tr");
  await expect(inputs).toHaveText(["Extensionsnonexascon", "Implementationrv32ixascon"]);
  const change = (100 * (b.metrics.cycles / a.metrics.cycles - 1)).toFixed(1);
  await expect(row(page, "Metrics", "Cycles")).toHaveText(
    `Cycles${whole(a.metrics.cycles)}${whole(b.metrics.cycles)}${change}% better`,
  );
  await expect(row(page, "Area (kGE) by block", "xascon")).toContainText("absent");
  await expectAccessible(page);
});

test("an address that leads nowhere says so", async ({ page, refusals }) => {
  refusals.push(404);
  await page.goto("/points/999999");
  await expect(page.getByRole("alert")).toContainText("Could not load the point");
  await page.goto("/no/such/page");
  await expect(page.getByText("There is no such page")).toBeVisible();
});
