/** The real stack: `ibex-dse serve` on a free port, with a home of its own. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const COMMAND = join(ROOT, ".venv/bin/ibex-dse");
/** The server closes an idle connection, which a test that waits for a command does not notice. */
export const NO_KEEP_ALIVE = { Connection: "close" };

/** Starts the server, and waits until it is healthy. */
async function serve(env, port) {
  const child = spawn(COMMAND, ["serve", "--port", port, "--slots", "2"], { env });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
  const end = async () => {
    child.kill("SIGTERM");
    await exited;
  };

  const address = () => /ibex-dse is at (http:\S+)/.exec(output)?.[1];
  const health = async () => {
    if (child.exitCode !== null) throw new Error(`The server stopped:\n${output}`);
    const reply =
      address() &&
      (await fetch(`${address()}/api/v1/health`, { headers: NO_KEEP_ALIVE }).catch(() => null));
    return reply ? (await reply.json()).status : output;
  };
  try {
    await expect.poll(health, { timeout: 300_000 }).toBe("ok");
  } catch (error) {
    await end();
    throw error;
  }
  return { url: address(), end };
}

export async function startServer(settings = {}) {
  const home = mkdtempSync(join(tmpdir(), "ibex-dse-e2e-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("IBEX_DSE_"));
  const env = {
    ...Object.fromEntries(inherited),
    IBEX_DSE_HOME: home,
    IBEX_DSE_OPENROAD: process.env.IBEX_DSE_OPENROAD ?? "",
    IBEX_DSE_CACHE_DIR: process.env.IBEX_DSE_CACHE_DIR ?? join(home, "cache"),
    // No test may download anything.
    IBEX_DSE_TECHNOLOGY_MIRROR: join(home, "no-mirror"),
    ...settings,
  };
  let running = await serve(env, "0");
  const { url } = running;
  const restart = async (whileDown) => {
    await running.end();
    try {
      await whileDown();
    } finally {
      running = await serve(env, new URL(url).port);
    }
  };
  const stop = async () => {
    await running.end();
    rmSync(home, { recursive: true, force: true });
  };
  const cli = (args, input) => execFileSync(COMMAND, args, { env, input, encoding: "utf8" });
  return { url, home, cache: env.IBEX_DSE_CACHE_DIR, cli, restart, stop };
}
