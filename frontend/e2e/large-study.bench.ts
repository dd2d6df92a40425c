/**
 * How long the dashboard takes to answer with 10,000 points on screen.
 *
 * Measuring that many takes hours, so the rows are a real study's, repeated over 1,250 message
 * lengths with seeded noise. Everything in the browser is real.
 */
import { button, expect, test } from "./support/fixtures";

const POINTS = 10_000;
const REPEATS = 6;
const TARGET_MS = 200;

const CLOCK_NOT_MET = {
  code: "timing-not-met",
  title: "Clock not met",
  severity: "error",
  message: "The clock is not met",
};

function manyRows(rows) {
  let seed = 1;
  const noise = () => 0.5 + (seed = (seed * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: POINTS }, (_, index) => {
    const row = rows[index % rows.length];
    const bytes = 1 + Math.floor(index / rows.length);
    const optimisation = row.inputs.workload === "ipv6" ? "O2" : "Os";
    return {
      ...row,
      id: index + 1,
      flags: index % 10 ? [] : [CLOCK_NOT_MET],
      inputs: {
        ...row.inputs,
        workload: `${bytes} B`,
        message_bytes: bytes,
        ad_bytes: 0,
        optimisation,
      },
      metrics: Object.fromEntries(
        Object.entries(row.metrics).map(([name, value]) => [name, value * noise()]),
      ),
    };
  });
}

/** From just before the input to the first idle moment after the chart is painted. */
async function timed(page, devtools, element, text) {
  const busy = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(
      ({ name }) => name === "TaskDuration",
    ).value;
  const handle = await element.elementHandle();
  await page.waitForTimeout(500);
  const before = await busy();
  const wall = await handle.evaluate(async (target, text) => {
    const { chart } = document.querySelector("figure [role=img]");
    const painted = new Promise((resolve) => chart.on("rendered", resolve));
    const start = performance.now();
    if (text === undefined) target.click();
    else {
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(target, text);
      target.dispatchEvent(new Event("input", { bubbles: true }));
    }
    await painted;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  }, text);
  return { wall, cpu: 1000 * ((await busy()) - before) };
}

test("10,000 points", async ({ page, api, ascon }) => {
  const table = await api.get(`/studies/${ascon.id}/table`);
  const body = JSON.stringify({ ...table, rows: manyRows(table.rows) });
  await page.route("**/table?*", (route) =>
    route.fulfill({ contentType: "application/json", body }),
  );
  await page.goto(`/studies/${ascon.id}`);
  await expect(page.getByRole("heading", { name: "10,000 points" })).toBeVisible();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });

  const measure = async (name, act) => {
    const runs = [];
    for (let run = 0; run < REPEATS; run++) runs.push(await act(run % 2));
    const median = (key) => runs.map((run) => run[key]).sort((a, b) => a - b)[REPEATS / 2];
    const cell = (key) => `${median(key).toFixed(0).padStart(5)} ms ${key}`;
    console.log(`${name.padEnd(32)}${cell("wall")}${cell("cpu")}   (target ${TARGET_MS})`);
  };
  const pick = (label, options) => async (turn) => {
    await page.getByRole("textbox", { name: label, exact: true }).click();
    return timed(page, devtools, page.getByRole("option", { name: options[turn], exact: true }));
  };
  // Half of the points, then all of them again.
  const filter = (turn) => timed(page, devtools, page.getByRole("searchbox"), ["zbkb", ""][turn]);

  for (const chart of ["Pareto", "Bars", "Breakdown", "Message length", "Parallel"]) {
    await page.getByRole("radiogroup").getByText(chart).click();
    await measure(`${chart}: filter`, filter);
    if (chart === "Pareto")
      await measure("Pareto: change an axis", pick("X axis", ["Memory (B)", "Speed-up (×)"]));
    if (chart === "Bars") {
      await measure("Bars: change the metric", pick("Metric", ["Energy (nJ)", "Speed-up (×)"]));
      await measure("Bars: sort the table", () =>
        timed(page, devtools, button(page.getByRole("table"), /^Cycles/)),
      );
    }
  }
});
