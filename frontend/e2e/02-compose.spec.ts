import {
  ASCON_CORES,
  AWKWARD_NAME,
  button,
  choose,
  expect,
  expectAccessible,
  saved,
  test,
} from "./support/fixtures";
import {
  expectPoints,
  field,
  fromMenu,
  loadFile,
  onlyCycles,
  previewed,
  studyId,
  tick,
} from "./support/form";

test("the form previews a matrix, survives a reload, and runs", async ({ page, api, ascon }) => {
  await page.goto("/new");
  const catalog = await api.get("/catalog");
  await expect(page.getByText(catalog.extensions.xascon.help)).toBeVisible();
  await expect(page.getByRole("note")).toContainText("nangate45");

  await field(page, "Name").fill("Composed");
  await tick(page, "zbkb in variant 1").check();
  await tick(page, "xascon in variant 1").check();
  await button(page, "With and without each ticked one").click();
  await tick(page, "ipv6").check();
  await expectPoints(page, ascon.points.length);
  await expect(previewed(page, "Cached")).toHaveText(`Cached${ascon.points.length}`);

  await choose(page, "Implementation", /^rv32i(?!-)/, /^xascon(?![p-])/);
  await onlyCycles(page);
  await button(page, "Add a range").click();
  const sizes = field(page, "Message bytes");
  await sizes.fill("lots");
  await expect(sizes).toHaveAccessibleDescription(/"lots" is neither a whole number nor a range/);
  await button(page, "Run the study").click();
  await expect(sizes).toBeFocused();
  await sizes.fill("7, 9 to 13 by 4");

  // rv32i on four cores and xascon on two, each with two packets and three sizes.
  await expectPoints(page, 30);
  await expect(previewed(page, "Time")).toContainText(/≈ \d|at once|unknown/);
  const leftOut = page.getByRole("region", { name: "Left out" });
  await expect(leftOut).toContainText("ascon-128/xascon on small+zbkb");
  await expect(leftOut).toContainText(/(needs|lacks).*xascon/);
  await expectAccessible(page);

  await page.reload();
  await expect(sizes).toHaveValue("7, 9 to 13 by 4");
  await button(page, "Run the study").click();
  await expect(page.getByRole("heading", { name: "Composed" })).toBeVisible();
  const { definition, counts } = await api.get(`/studies/${studyId(page)}`);
  expect(counts.total).toBe(30);
  expect(definition.sweep[0]).toMatchObject({
    extensions: ASCON_CORES,
    implementation: ["rv32i", "xascon"],
    measure: ["cycles"],
    workload: ["zigbee", "ipv6", { message_bytes: [7, { start: 9, stop: 13, step: 4 }] }],
  });
  await page.getByRole("link", { name: "Definition (2 left out)" }).click();
  await expect(page.getByRole("region", { name: "TOML" })).toContainText('name = "Composed"');
  await api.pointsOf(studyId(page));
});

test("a last edit does not follow the user to the next page's address", async ({ page }) => {
  await page.goto("/new");
  await expectPoints(page, 1);
  // The moment between a change of address and the next page's arrival, made to last.
  await tick(page, "ipv6").evaluate((box) => {
    box.click();
    history.pushState(null, "", "/examples");
  });
  await expectPoints(page, 2);
  await expect(page).toHaveURL("/examples");
});

test("a study file loads, saves, and says what is wrong with it", async ({
  page,
  api,
  refusals,
}) => {
  refusals.push(422);
  await page.goto("/new");

  await loadFile(page, '[[sweep]]\nalgoritm = "ascon-128"');
  await expect(page.getByRole("alert")).toContainText(/mine\.toml.*algoritm.*algorithm/s);
  await loadFile(page, '[[sweep]]\nalgorithm = "ascon-182"');
  await expect(page.getByRole("alert")).toContainText(/ascon-182.*ascon-128/s);
  await expect(button(page, "Run the study")).toBeDisabled();

  const text = [
    `\ufeffname = "${AWKWARD_NAME}"`,
    "[[sweep]]",
    'algorithm = "ASCON_128"',
    'set = { WaitStates = [0, 2], RegFile = "latch" }',
    "clock_gating = [false, true]",
    'workload = { ad_bytes = 8, message_bytes = [16, 32], fill = "zero" }',
  ].join("\r\n");
  await loadFile(page, text, "utf16le");
  await expectPoints(page, 8);
  await expect(page.getByLabel("WaitStates", { exact: true })).toHaveValue("0, 2");
  const file = await saved(page, button(page, "Save TOML"));
  const parse = (text) => api.call("POST", "/studies/parse", { text });
  expect(await parse(file.text)).toEqual(await parse(text.replace("ASCON_128", "ascon-128")));
});

test("a study is duplicated, extended, renamed, found and deleted", async ({ page, api }) => {
  const original = await api.run("Original", {
    algorithm: "ascon-128",
    workload: "zigbee",
    measure: "cycles",
  });
  await page.goto(`/studies/${original.id}`);
  await fromMenu(page, "Duplicate");
  await button(page, "Run the study").click();
  await expect(page.getByRole("heading", { name: "Original (copy)" })).toBeVisible();
  const copy = studyId(page);
  expect(copy).not.toBe(original.id);

  await fromMenu(page, "Add sweeps");
  await tick(page, "ipv6").check();
  await button(page, "Add and run").click();
  await expect(page.getByText("2 of 2 done")).toBeVisible();
  await expect(page.locator("tr[data-point]")).toHaveCount(2);

  await fromMenu(page, "Rename or annotate");
  await field(page, "Name").fill("Chapter <i>four</i>");
  await page.getByLabel("Notes").fill("For the zebra section");
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { name: "Chapter <i>four</i>" })).toBeVisible();

  await page.getByRole("link", { name: "Studies" }).click();
  await expect(page.getByRole("link", { name: "Original", exact: true })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("searchbox").pressSequentially("ZEBRA");
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["Chapter <i>four</i>"]);
  await fromMenu(page, "Delete");
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("No study matches")).toBeVisible();
  await expect(api.get(`/studies/${copy}`)).rejects.toThrow("404");
});
