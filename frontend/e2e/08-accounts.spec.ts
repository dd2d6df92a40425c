import { existsSync } from "node:fs";
import { LIBRARIES, logIn, PASSWORD, withAccounts } from "./support/accounts";
import {
  button,
  client,
  expect,
  expectAccessible,
  test as base,
  UNTIL_MEASURED,
} from "./support/fixtures";
import { field, fromMenu, tick } from "./support/form";

const test = withAccounts(base);

async function logOut(page, name) {
  await button(page.getByRole("banner"), name).click();
  await page.getByRole("menuitem", { name: "Log out" }).click();
  await expect(page.getByRole("heading", { name: "Log in" })).toBeVisible();
}

test("an admin, a member and a viewer each get what their role allows", async ({
  page,
  server,
  refusals,
}) => {
  refusals.push(401, 404, 409);
  await page.goto("/users");
  await logIn(page, "ada", "not the password");
  await expect(page.getByRole("alert")).toContainText(/password/i);
  await expectAccessible(page);
  await logIn(page, "ada");

  const users = page.getByRole("table", { name: "Users" });
  for (const [name, role] of [
    ["mem", "member"],
    ["vi", "viewer"],
  ]) {
    await button(page, "Add a user").click();
    await field(page, "Name").fill(name);
    await field(page, "Password").fill(PASSWORD);
    await page.getByRole("radio", { name: role }).check();
    await button(page, "Add").click();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  await button(page, "Edit mem").click();
  await page.getByLabel("Most queued points").fill("1");
  await page.getByLabel("Most disk").fill("2.5");
  await button(page, "Save").click();
  await expect(users.getByRole("row", { name: /^mem/ })).toContainText("0 of 10 B of 2.5 GiB");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expectAccessible(page);
  await logOut(page, "ada");

  await page.goto("/new");
  await logIn(page, "mem");
  await expect(page.getByRole("heading", { name: "New study" })).toBeVisible();
  await field(page, "Name").fill("Unpublished");
  for (const name of ["energy", "area", "ipv6"]) await tick(page, name).click();
  await button(page, "Run the study").click();
  await expect(page.getByRole("alert")).toContainText(/not queued.*limit on queued points is 1/s);
  await tick(page, "ipv6").click();
  await button(page, "Run the study").click();
  await expect(page.getByText("1 of 1 done")).toBeVisible(UNTIL_MEASURED);
  await expect(page.getByText("Private")).toBeVisible();
  const study = page.url();

  await page.goto("/account");
  await page.getByLabel("What it is for").fill("nightly");
  await button(page, "Create a token").click();
  const token = await page.getByRole("region", { name: "New token" }).innerText();
  const script = client(server.url, { Authorization: `Bearer ${token}` });
  expect((await script.get("/studies")).items).toMatchObject([
    { name: "Unpublished", owner: "mem" },
  ]);
  await page.getByLabel("Current password").fill(PASSWORD);
  for (const input of await page.getByLabel("New password").all())
    await input.fill("a much better one");
  await button(page, "Change password").click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Revoke nightly").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await expect(page.getByText("You have none.")).toBeVisible();
  await expect(script.get("/studies")).rejects.toThrow("401");
  await logOut(page, "mem");

  await page.goto(study);
  await logIn(page, "vi");
  await expect(page.getByRole("alert")).toContainText("Could not load the study");
  // A session that ends elsewhere brings the login back, and the next user sees the same address.
  await page.context().clearCookies();
  await button(page, "Try again").click();
  await logIn(page, "mem", "a much better one");
  await fromMenu(page, "Share with the lab");
  await expect(page.getByText("Shared", { exact: true })).toBeVisible();
  await logOut(page, "mem");

  await logIn(page, "vi");
  await page.getByRole("link", { name: "Unpublished" }).click();
  await expect(page.locator("tr[data-point]")).toHaveCount(1);
  await button(page, /^Actions for/).click();
  await expect(page.getByRole("menuitem")).toHaveText([/Compare/, /TOML/, /Archive/]);
  await expect(page.getByRole("navigation", { name: "Main" })).not.toContainText(/Compose|Users/);
  await page.goto("/queue");
  await expect(page.getByRole("table", { name: "Workers" })).toBeVisible();
  await expect(button(page, /^Drain/)).toHaveCount(0);
  await logOut(page, "vi");

  await page.goto("/users");
  await logIn(page, "ada");
  await button(page, "Reset mem").click();
  await field(page, "Password").fill("given by the admin");
  await button(page.getByRole("dialog"), "Reset").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await button(page, "Disable vi").click();
  await button(page.getByRole("dialog"), "Disable").click();
  await expect(users.getByRole("row", { name: /^vi/ })).toContainText("Disabled");
  const session = (name, password) =>
    client(server.url).call("POST", "/session", { name, password });
  await expect(session("vi", PASSWORD)).rejects.toThrow("401");
  expect((await session("mem", "given by the admin")).user.name).toBe("mem");
});

test("a bad user name is refused in words, and a double click makes one token", async ({
  page,
  refusals,
}) => {
  refusals.push(422);
  await page.goto("/users");
  await logIn(page, "ada");
  await button(page, "Add a user").click();
  await field(page, "Name").fill("Mo Smith");
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Add").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    "'Mo Smith' cannot be used: write up to 64 of A to Z",
  );

  await page.goto("/account");
  await page.getByLabel("What it is for").fill("twice");
  await button(page, "Create a token").evaluate((create) => [create.click(), create.click()]);
  await expect(page.getByRole("region", { name: "New token" })).toBeVisible();
  await page.reload();
  await expect(button(page, "Revoke twice")).toHaveCount(1);
});

test("one button installs an open library", async ({ page }) => {
  test.skip(!existsSync(LIBRARIES), "needs the libraries in ../shared/pdk");
  await page.goto("/technologies");
  await logIn(page, "ada");
  const card = page.getByRole("region", { name: "nangate45" });
  await button(card, "Install").click();
  await expect(card.getByText("Installed", { exact: true })).toBeVisible(UNTIL_MEASURED);
  await button(card, "Remove").click();
  await button(page.getByRole("dialog"), "Remove").click();
  await expect(card.getByText("Not installed")).toBeVisible();
});
