import { barsOf } from "./support/chart";
import {
  button,
  choose,
  expect,
  expectAccessible,
  saved,
  test,
  UNTIL_MEASURED,
} from "./support/fixtures";

test("a paper's study shows our figures beside the published ones", async ({ page, api }) => {
  await page.goto("/examples");
  await page
    .getByRole("region", { name: /^Moura/ })
    .getByRole("link", { name: "Edit first" })
    .click();
  // Only the first sweep, and only its cycles: the other cells must say why they are empty.
  const remove = button(page, "Remove");
  await expect(remove.first()).toBeVisible();
  while ((await remove.count()) > 0) await remove.last().click();
  for (const name of ["energy", "area"])
    await page.getByRole("checkbox", { name, exact: true }).uncheck();
  await button(page, "Run the study").click();
  await page.getByRole("link", { name: "Published" }).click();

  const id = /studies\/(\w+)/.exec(page.url())[1];
  await api.pointsOf(id);
  const { citation, tables } = await api.get(`/studies/${id}/comparison`);
  const measured = ({ figures }) => figures.some(({ ours, published }) => ours && published);
  const table = tables.find(({ rows }) => rows.some(measured));
  const row = table.rows.findLast(measured);
  await expect(page.getByText(citation)).toBeVisible();
  await choose(page, "Table", `${table.name}: ${table.title}`);
  await choose(page, "Row", row.name);
  const side = (key, series) =>
    row.figures.flatMap((cell, id) =>
      cell[key] === null ? [] : { id, series, category: table.columns[id], value: cell[key] },
    );
  await expect
    .poll(() => barsOf(page))
    .toEqual([...side("ours", "Ours"), ...side("published", "Published")]);
  await expect(
    page.getByRole("img", { name: "No value: the study has no such point" }).first(),
  ).toBeVisible();
  await expectAccessible(page);
});

test("an archive is imported, measured again and found identical", async ({ page, ascon }) => {
  await page.goto(`/studies/${ascon.id}`);
  await button(page, /^Actions for/).click();
  const archive = await saved(page, page.getByRole("menuitem", { name: "Archive for reviewers" }));
  await page.getByRole("link", { name: "Studies" }).click();
  await page.locator("input[type=file]").setInputFiles(archive.path);
  await expect(page.getByRole("alert")).toHaveText(
    "Identical to the archive: 8 of 8 points.",
    UNTIL_MEASURED,
  );
});
