import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { explore, points, UNVERIFIED } from "@/testing/points";
import { compileLatex, HAS_LATEX } from "@/testing/tools";
import { groupedBars } from "../figures/bars";
import { parallelCoordinates } from "../figures/parallel";
import { paretoScatter } from "../figures/scatter";
import { tex } from "./escape";
import { pgfplots } from "./pgfplots";

test("a name runs no command", () => {
  expect(tex(String.raw`\input{x} 5% é_&`)).toBe(
    String.raw`\textbackslash{}input\{x\} 5\% \'{e}\_\&`,
  );
});

test("plots compile whatever the names, with spread, flags and gaps", ({ skip }) => {
  skip(!HAS_LATEX, "needs pdflatex with booktabs and pgfplots, and pdftotext");
  const folder = mkdtempSync(join(tmpdir(), "ibex-dse-tex-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const names = [
    String.raw`\undefined{a,b=c]`,
    "[1] #2 $ ^^41 ~ \n\n*",
    "Łódź 漢字 🙂 µ²",
    ...fc.sample(fc.string({ maxLength: 12 }), { seed: 1, numRuns: 25 }),
    ...fc.sample(fc.string({ unit: "binary", maxLength: 3 }), { seed: 1, numRuns: 20 }),
  ];
  const all = points(
    ...names.map((core, index) => [
      { core },
      index === 4 ? {} : { cycles: 1e6 + index, area_kge: 30 - index },
      {
        spread: { area_kge: [29 - index, 31 - index] },
        flags: index % 2 ? [] : [UNVERIFIED],
        missing: { cycles: names[0] },
      },
    ]),
  );
  const { scene, columns, input, rivalry } = explore(all);
  const few = { ...scene, points: all.slice(0, 8) };
  const [cycles, overhead] = [columns.get("cycles"), columns.get("area_overhead")];
  const sources = [
    groupedBars(few, overhead, false, input("core")),
    groupedBars({ ...scene, points: all.slice(0, 25) }, cycles, true, null),
    groupedBars({ ...scene, points: all.slice(25) }, cycles, false, null),
    paretoScatter(few, { x: overhead, y: cycles, objectives: [overhead, cycles] }, rivalry),
  ].map((figure) => pgfplots(figure, ["#004488"]));
  const text = compileLatex(sources.join("\\clearpage\n"), folder);
  expect(text).toContain(String.raw`\undefined{a,b=c]`);
  expect(text).toContain("1,000,047");
  expect(text.match(/Figure \d/g).length).toBeGreaterThanOrEqual(4);
});

test("a chart of ratios keeps its 1× line, and only a flagged parallel line is dotted", () => {
  const all = points(
    ...["", "zbkb", "xascon"].map((extensions, index) => [
      { extensions },
      { cycles: 9 - index, area_kge: 30 },
    ]),
  );
  const { scene, columns } = explore(all);
  const source = (figure) => pgfplots(figure, ["#004488"]);
  expect(source(groupedBars(scene, columns.get("speed_up"), false, null))).toContain(
    "\\draw[dashed] (axis cs:1,",
  );
  const parallel = (points) =>
    source(
      parallelCoordinates(
        { ...scene, points },
        [],
        [columns.get("cycles"), columns.get("area_kge")],
        null,
      ),
    );
  expect(parallel(all)).not.toContain("dotted");
  expect(parallel(all.with(0, { ...all[0], flags: [UNVERIFIED] })).match(/dotted\]/g)).toHaveLength(
    1,
  );
});
