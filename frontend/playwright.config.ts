import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** The browser on PATH. Without one, Playwright looks for its own and says how to get it. */
export const launchOptions = {
  executablePath: ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) =>
      (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
    )
    .find((path) => existsSync(path)),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
};

export default defineConfig({
  workers: 1,
  reporter: "list",
  // Generous, because a cold cache means building and synthesising four cores.
  timeout: 20 * 60_000,
  expect: { timeout: 60_000 },
  use: {
    launchOptions,
    viewport: { width: 1366, height: 900 },
    actionTimeout: 60_000,
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "journeys", testMatch: "e2e/*.spec.ts" },
    { name: "benchmarks", testMatch: "e2e/*.bench.ts" },
  ],
});
