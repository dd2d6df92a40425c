import { ADMIN, logIn, PASSWORD, withAccounts } from "./support/accounts";
import { button, client, expect, expectAccessible, test as base } from "./support/fixtures";
import { field, fromMenu, onlyCycles, runStudy } from "./support/form";

const test = withAccounts(base);

const main = (rounds) => ({
  name: "main.c",
  mimeType: "text/plain",
  buffer: Buffer.from(`int main(void) { volatile int n = ${rounds}; while (n--) {} return 0; }\n`),
});

async function opened(browser, server, name) {
  server.cli(["user", "add", name], `${PASSWORD}\n`);
  const page = await (await browser.newContext({ baseURL: server.url })).newPage();
  await page.goto("/uploads");
  await logIn(page, name);
  return page;
}

async function upload(page, rounds, outlook) {
  await page.getByLabel("Files", { exact: true }).setInputFiles(main(rounds));
  await expect(page.getByRole("status").filter({ hasText: outlook })).toContainText(
    "private until",
  );
  await button(page, "Upload").click();
  await expect(page.getByText("Drop a folder, a zip or files here")).toBeVisible();
}

const card = (page, name) => page.getByRole("region", { name, exact: true });

test("two members each have a main, and what one withdraws is closed to the other", async ({
  browser,
  server,
}) => {
  const [mo, lin] = [await opened(browser, server, "mo"), await opened(browser, server, "lin")];
  await upload(mo, 5, "A new upload, main");
  await button(card(mo, "main"), "Share with the lab").click();
  await expect(card(mo, "main").getByText("Shared", { exact: true })).toBeVisible();
  await upload(mo, 50, "A new version of your main");
  await expect(card(mo, "main")).toContainText("(latest, private)");
  await expectAccessible(mo);

  await upload(lin, 500, "no longer mo/main");
  await expect(card(lin, "mo/main").getByRole("link", { name: "Download" })).toHaveCount(1);
  const version = await card(lin, "mo/main")
    .getByText(/^main@/)
    .innerText();
  await card(lin, "mo/main").getByRole("link", { name: "Use in a study" }).click();
  await onlyCycles(lin);
  const study = await runStudy(lin);
  const token = server.cli(["user", "token", "lin"]).trim();
  const [point] = await client(server.url, { Authorization: `Bearer ${token}` }).pointsOf(study);
  expect(version).toContain(point.uploads[0]);

  server.cli(["user", "role", "mo", "viewer"]);
  await mo.reload();
  await button(card(mo, "main"), "Make private, with its studies").click();
  await expect(card(mo, "main").getByText("Private", { exact: true })).toBeVisible();
  await lin.goto(`/studies/${study}`);
  await fromMenu(lin, "Share with the lab");
  await expect(lin.getByRole("alert")).toContainText("which its owner does not share");
  await lin.goto(`/points/${point.id}?tab=files`);
  await expect(lin.getByText("Its logs and files are withheld")).toBeVisible();

  await lin.goto("/uploads");
  await button(card(lin, "main"), "Rename").click();
  await field(lin, "New name").fill("spin");
  await button(lin.getByRole("dialog"), "Rename").click();
  await expect(lin.getByRole("heading", { level: 2, name: /main|spin/ })).toHaveText(["spin"]);
});

test("a tab follows a login in another, and an admin is asked before disabling themselves", async ({
  page,
  context,
  server,
}) => {
  server.cli(["user", "add", "kim"], `${PASSWORD}\n`);
  const late = await context.newPage();
  await page.goto("/users");
  await logIn(page, ADMIN);
  await button(page, "Disable ada").click();
  await expect(page.getByRole("dialog")).toContainText("Disable your own account?");

  await late.goto("/");
  await button(late.getByRole("banner"), ADMIN).click();
  await Promise.all([
    late.waitForEvent("load"),
    late.getByRole("menuitem", { name: "Log out" }).click(),
  ]);
  await logIn(late, "kim");
  await expect(button(page.getByRole("banner"), "kim")).toBeVisible();
  await expect(page.getByText("Only admins manage accounts")).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
});
