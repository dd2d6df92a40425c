/** A server that asks for a login, and has one admin. */
import { join } from "node:path";
import { ROOT, startServer } from "./server";

export const ADMIN = "ada";
export const PASSWORD = "correct horse battery";
export const LIBRARIES = join(ROOT, "../shared/pdk");

export const withAccounts = (base) =>
  base.extend({
    server: [
      async ({}, use) => {
        const server = await startServer({
          IBEX_DSE_ACCOUNTS: "true",
          IBEX_DSE_TECHNOLOGY_MIRROR: LIBRARIES,
        });
        server.cli(["user", "add", ADMIN, "--role", "admin"], `${PASSWORD}\n`);
        await use(server);
        await server.stop();
      },
      { scope: "worker", timeout: 360_000 },
    ],
  });

export async function logIn(page, name, password = PASSWORD) {
  await page.getByRole("textbox", { name: "Name", exact: true }).fill(name);
  await page.getByRole("textbox", { name: "Password", exact: true }).fill(password);
  await page.keyboard.press("Enter");
}
