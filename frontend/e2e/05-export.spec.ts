import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { compileLatex, has, HAS_LATEX, pdfText } from "../src/testing/tools";
import {
  AWKWARD_NAME,
  button,
  csvRows,
  expect,
  expectAccessible,
  saved,
  test,
} from "./support/fixtures";

const METRICS = ["cycles", "area_kge", "energy_nj", "memory_bytes"];
const SYSTEM_PYTHON = "/usr/bin/python3";
const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });

/** The ipv6 points, slowest last: a view that differs from the whole study in content and order. */
async function openView(page, ascon, query = "") {
  await page.goto(`/studies/${ascon.id}?f.workload=ipv6&sort=cycles${query}`);
  return ascon.points
    .filter(({ workload }) => workload === "ipv6")
    .sort((a, b) => a.metrics.cycles - b.metrics.cycles);
}

async function menuItem(page, name) {
  await button(page, "Export table").click();
  return page.getByRole("menuitem", { name });
}

test("pandas reads both flavours of CSV", async ({ page, ascon }) => {
  test.skip(!has(SYSTEM_PYTHON, "-c", "import pandas"), "needs Debian's python3-pandas");
  const points = await openView(page, ascon);
  for (const [name, options] of [
    [/^CSV/, ""],
    [/^Spreadsheet/, "sep=';', decimal=','"],
  ]) {
    const { path } = await saved(page, await menuItem(page, name));
    const script = `import pandas, sys; print(pandas.read_csv(sys.argv[1], ${options}).to_json(orient="records"))`;
    const rows = JSON.parse(run(SYSTEM_PYTHON, "-c", script, path));
    expect(rows).toMatchObject(
      points.map(({ label, metrics, tools }) => ({
        study: `'${AWKWARD_NAME}`,
        label,
        luts: null,
        gcc_version: tools.gcc,
        ...Object.fromEntries(
          METRICS.map((metric) => [metric, expect.closeTo(metrics[metric], 5)]),
        ),
      })),
    );
  }
});

test("LibreOffice reads the numbers as numbers, and runs no formula", async ({ page, ascon }) => {
  test.skip(!has("which", "localc"), "needs Debian's libreoffice-calc");
  const points = await openView(page, ascon);
  // Separator, quote, UTF-8, first line, and the language: American for one, German for the other.
  for (const [name, filter] of [
    [/^CSV/, "44,34,76,1,,1033"],
    [/^Spreadsheet/, "59,34,76,1,,1031"],
  ]) {
    const { path } = await saved(page, await menuItem(page, name));
    const profile = `-env:UserInstallation=file://${test.info().outputPath("office")}`;
    run(
      "soffice",
      profile,
      "--headless",
      `--infilter=CSV:${filter}`,
      "--convert-to",
      "fods",
      "--outdir",
      dirname(path),
      path,
    );
    const sheet = readFileSync(path.replace(/csv$/, "fods"), "utf8");
    expect(sheet).not.toContain("table:formula");
    expect(sheet).toContain("=1+1 &lt;b&gt;é_&amp;%");
    const rows = sheet.split("<table:table-row").slice(2);
    points.forEach(({ metrics }, index) => {
      const numbers = [...rows[index].matchAll(/"float" office:value="([^"]+)"/g)].map(
        ([, value]) => Number(value),
      );
      for (const metric of METRICS)
        expect(numbers).toContainEqual(expect.closeTo(metrics[metric], 5));
    });
  }
});

test("each flavour of CSV has its own file name, and the ratios on screen", async ({
  page,
  ascon,
}) => {
  const points = await openView(page, ascon);
  const csv = await saved(page, await menuItem(page, /^CSV/));
  const spreadsheet = await saved(page, await menuItem(page, /^Spreadsheet/));
  expect(spreadsheet.name).not.toBe(csv.name);
  const plain = ascon.find("small", "ipv6").metrics.cycles;
  expect(csvRows(csv).map((row) => Number(row.speed_up))).toEqual(
    points.map(({ metrics }) => expect.closeTo(plain / metrics.cycles, 5)),
  );
});

test("JSON and the methods paragraph describe what is on screen", async ({ page, ascon }) => {
  const points = await openView(page, ascon);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(AWKWARD_NAME);
  const exported = JSON.parse((await saved(page, await menuItem(page, /^JSON/))).text);
  expect(exported.map(({ metrics21 }) => metrics21.synth__design__instance__area__stdcell)).toEqual(
    points.map(({ metrics }) => metrics.area_um2),
  );
  await (await menuItem(page, /^Methods/)).click();
  const methods = page.getByRole("region", { name: "Methods paragraph" });
  for (const fact of [points[0].tools.yosys, `${points[0].clock_mhz} MHz`, /osu/i, /glitch/i])
    await expect(methods).toContainText(fact);
});

test("the breakdowns come as one row for each part", async ({ page, ascon }) => {
  const points = await openView(page, ascon);
  const rows = csvRows(await saved(page, await menuItem(page, /^Breakdowns/)));
  for (const { id, breakdowns } of points) {
    const blocks = rows.filter((row) => row.point === String(id) && row.metric === "area_kge");
    expect(blocks.map(({ part }) => part)).toEqual(Object.keys(breakdowns.area_kge_by_block));
  }
});

test("the LaTeX table and every pgfplots figure compile", async ({ page, ascon }) => {
  test.skip(!HAS_LATEX, "needs pdflatex with booktabs and pgfplots, and pdftotext");
  const points = await openView(page, ascon);
  await (await menuItem(page, /^LaTeX/)).click();
  const sources = [(await saved(page, button(page, "Download"))).text];
  for (const chart of ["bars", "bars&rel=1&log=1", "pareto", "stack", "length", "parallel"]) {
    await page.goto(`/studies/${ascon.id}?chart=${chart}`);
    await button(page, "Export figure").click();
    sources.push((await saved(page, button(page, "pgfplots"))).text);
  }
  const text = compileLatex(sources.join("\\clearpage\n"), test.info().outputPath());
  expect(text).toMatch(/=1\+1 <b>é.&%/);
  expect(sources[0]).toContain("Baseline");
  expect(sources[2]).toContain("Baseline: no extension");
  expect(text.match(/Figure \d/g)).toHaveLength(6);
  for (const { metrics } of points) {
    expect(text).toContain(metrics.cycles.toLocaleString("en"));
    expect(sources[1]).toContain(`(${metrics.cycles},`);
    expect(sources[3]).toContain(`(${metrics.area_kge},${metrics.energy_nj})`);
  }
});

test("figures save as SVG, PNG and PDF at column width", async ({ page, ascon }) => {
  const points = await openView(page, ascon);
  const labels = points.map(({ metrics }) => metrics.cycles.toLocaleString("en"));
  await button(page, "Export figure").click();
  await expect(page.getByRole("region", { name: "Preview" }).getByRole("img")).toBeVisible();
  await expectAccessible(page);

  const svg = await saved(page, button(page, "SVG"));
  expect(svg.text).toMatch(/^<svg[^>]* width="252pt"/);
  for (const label of labels) expect(svg.text).toContain(`>${label}<`);

  const png = await saved(page, button(page, "PNG"));
  expect(png.bytes.readUInt32BE(16)).toBe(3.5 * 600);
  expect(png.bytes.readUInt32BE(png.bytes.indexOf("pHYs") + 4) * 0.0254).toBeCloseTo(600, 1);

  const pdf = await saved(page, button(page, "PDF"));
  expect(pdf.text).toMatch(/MediaBox \[0 0 252\.? /);
  expect(pdf.text).toContain("/FontFile2");
  test.skip(!has("pdftotext", "-v"), "reading the PDF needs Debian's poppler-utils");
  for (const label of labels) expect(pdfText(pdf.path)).toContain(label);
});
