import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { NO_KEEP_ALIVE, startServer } from "./server";

export { expect };

export const UNTIL_MEASURED = { timeout: 18 * 60_000 };
export const AWKWARD_NAME = "=1+1 <b>é_&%";
export const ASCON_CORES = [[], ["zbkb"], ["xascon"], ["zbkb", "xascon"]];

export function client(url, headers = {}) {
  const call = async (method, path, body) => {
    const reply = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { "Content-Type": "application/json", ...NO_KEEP_ALIVE, ...headers },
      body: body && JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${await reply.text()}`);
    return reply.status === 204 ? undefined : reply.json();
  };
  const get = (path) => call("GET", path);
  const pointsOf = async (id) => {
    await expect
      .poll(async () => (await get(`/studies/${id}`)).status, UNTIL_MEASURED)
      .toBe("done");
    return (await get(`/studies/${id}/points`)).items;
  };
  const run = async (name, ...sweep) => {
    const { id } = await call("POST", "/studies", { name, sweep });
    return { id, points: await pointsOf(id) };
  };
  return { call, get, pointsOf, run };
}

export const test = base.extend({
  server: [
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 360_000 },
  ],
  api: [({ server }, use) => use(client(server.url)), { scope: "worker" }],
  baseURL: ({ server }, use) => use(server.url),

  /** The four Ascon cores on both packets, with everything measured. */
  ascon: [
    async ({ api }, use) => {
      const sweep = {
        extensions: ASCON_CORES,
        algorithm: "ascon-128",
        workload: ["zigbee", "ipv6"],
      };
      const study = await api.run(AWKWARD_NAME, sweep);
      expect(study.points.map(({ error }) => error)).toEqual(Array(8).fill(null));
      const find = (label, workload) =>
        study.points.find((point) => point.label === label && point.workload === workload);
      await use({ ...study, find });
    },
    { scope: "worker", ...UNTIL_MEASURED },
  ],

  /** The refusals that a test provokes, which the browser logs as errors: a status, or a `net::` code. */
  refusals: ({}, use) => use([]),

  /** Every journey fails on a console error, or on a request that leaves the server. */
  async page({ page, refusals }, use) {
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => {
      const expected = refusals.some((code) =>
        new RegExp(`(status of |net::)${code}`).test(message.text()),
      );
      if (message.type() === "error" && !expected) problems.push(message.text());
    });
    page.on("request", (request) => {
      if (!/^(data:|(blob:)?http:\/\/127\.0\.0\.1:)/.test(request.url()))
        problems.push(request.url());
    });
    await use(page);
    expect(problems).toEqual([]);
  },
});

export async function expectAccessible(page) {
  await page.waitForFunction(() =>
    document.getAnimations().every(({ effect }) => effect.getTiming().iterations === Infinity),
  );
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    ),
  ).toEqual([]);
}

export const button = (scope, name) =>
  scope.getByRole("button", { name, exact: typeof name === "string" });

export async function choose(page, label, ...options) {
  await page.getByRole("textbox", { name: label, exact: true }).last().click({ force: true });
  for (const name of options)
    await page.getByRole("option", { name, exact: typeof name === "string" }).click();
  await page.getByRole("heading", { level: 1 }).evaluate(() => document.activeElement.blur());
}

export async function saved(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return {
    path,
    name: download.suggestedFilename(),
    bytes: readFileSync(path),
    text: readFileSync(path, "utf8"),
  };
}

/** A saved CSV file as one record for each row. */
export function csvRows({ text }) {
  const [header, ...rows] = text
    .trim()
    .split("\r\n")
    .map((line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

export const rowOf = (page, point) => page.locator(`tr[data-point="${point.id}"]`);

/** The number that a cell shows, without its thousands separators or spread. */
export async function shown(page, point, column) {
  const text = await rowOf(page, point).locator(`[data-column="${column}"]`).innerText();
  return parseFloat(text.replaceAll(",", ""));
}

export const rowIds = (page) =>
  page
    .locator("tr[data-point]")
    .evaluateAll((rows) => rows.map((row) => Number(row.dataset.point)));
