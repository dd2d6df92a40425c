/** A home that the last release made, with its results by an earlier method. */
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { button, expect, expectAccessible, test, UNTIL_MEASURED } from "./support/fixtures";
import { ROOT, startServer } from "./support/server";

test("a stored study says that its method is an earlier one, and is measured again in one click", async ({
  page,
  server: usual,
}) => {
  const home = test.info().outputPath("home");
  mkdirSync(home, { recursive: true });
  execFileSync("tar", ["-xf", join(ROOT, "tests/released/fab1759/home.tar.xz"), "-C", home]);
  const server = await startServer({
    IBEX_DSE_HOME: home,
    IBEX_DSE_CACHE_DIR: usual.cache,
    IBEX_DSE_ACCOUNTS: "true",
  });
  try {
    await page.goto(server.url);
    await page.getByRole("textbox", { name: "Name", exact: true }).fill("ada");
    await page
      .getByRole("textbox", { name: "Password", exact: true })
      .fill("a long enough password");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Ascon with and without Zbkb" }).last().click();

    const notice = page.getByRole("alert", { name: "Earlier method" });
    await expect(notice).toContainText("An earlier method measured 4 points");
    const energy = page.locator('tr[data-point] [data-column="energy_nj"]').first();
    const figure = async () => Number((await energy.innerText()).replaceAll(",", ""));
    const stored = await figure();
    await expectAccessible(page);

    await button(notice, "Measure again").click();
    await expect(page.getByRole("heading", { name: /\(measured again\)/ })).toBeVisible();
    await expect.poll(figure, UNTIL_MEASURED).toBeGreaterThan(1.3 * stored);
    await expect(notice).toBeHidden();
  } finally {
    await page.goto("about:blank");
    await server.stop();
  }
});
