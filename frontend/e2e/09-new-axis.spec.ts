import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { barsOf } from "./support/chart";
import { button, client, expect, rowIds, rowOf, test } from "./support/fixtures";
import { ROOT, startServer } from "./support/server";

function sourcesThatMatch(pattern) {
  const folder = join(ROOT, "frontend/src");
  const files = readdirSync(folder, { recursive: true }).filter((name) => /\.\w+$/.test(name));
  return files.filter((name) => pattern.test(readFileSync(join(folder, name), "utf8")));
}

test("an axis that only the server declares is in the form, the filters and the labels", async ({
  page,
  server: usual,
}) => {
  expect(sourcesThatMatch(/altitude/i)).toEqual([]);
  expect(sourcesThatMatch(/AxisField/)).not.toEqual([]);

  const folder = test.info().outputPath("package");
  execFileSync(join(ROOT, ".venv/bin/python"), ["-m", "tests.support.made_up_axis", folder], {
    cwd: ROOT,
  });
  const server = await startServer({ PYTHONPATH: folder, IBEX_DSE_CACHE_DIR: usual.cache });
  try {
    await page.goto(`${server.url}/new`);
    await button(page, /Altitude \(m\)/).click();
    await page.getByRole("textbox", { name: "Altitude (m)" }).fill("0, 3000");
    for (const name of ["energy", "area"])
      await page.getByRole("checkbox", { name, exact: true }).uncheck();
    await button(page, "Run the study").click();
    await expect(page).toHaveURL(/\/studies\/\w+$/);
    const [low, high] = await client(server.url).pointsOf(page.url().split("/").at(-1));

    await expect(rowOf(page, high).locator('[data-column="altitude_m"]')).toHaveText("3000");
    await expect
      .poll(async () => (await barsOf(page)).map(({ id, series }) => [id, series]))
      .toEqual([
        [low.id, "0 m high"],
        [high.id, "3000 m high"],
      ]);
    await button(page, "Altitude (m)").first().click();
    await page.getByRole("checkbox", { name: "3000" }).check();
    await expect.poll(() => rowIds(page)).toEqual([high.id]);
  } finally {
    await page.goto("about:blank");
    await server.stop();
  }
});
