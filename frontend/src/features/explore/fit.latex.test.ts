/** Every chart of a mild and of a wildly mixed study, compiled. An overfull box fails. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { isEmpty } from "@/analysis/figure";
import { pgfplots } from "@/analysis/tex/pgfplots";
import { chartOf, CHARTS } from "@/testing/charts";
import { explore } from "@/testing/points";
import { chartStudy } from "@/testing/studies";
import { compileLatex, HAS_LATEX } from "@/testing/tools";
import { PRINT } from "@/ui/figure/look";

test.for([
  [1, ""],
  [13, ""],
  [48, ""],
  [120, ""],
  [48, "twocolumn"],
])("pgfplots of %i points fit the page %s", { timeout: 300_000 }, ([size, options], { skip }) => {
  skip(!HAS_LATEX, "needs pdflatex with booktabs and pgfplots, and pdftotext");
  const folder = mkdtempSync(join(tmpdir(), "ibex-dse-tex-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [mild] = fc.sample(chartStudy(size, size, 4), { seed: 5, numRuns: 1 });
  const wild = fc.sample(chartStudy(size, size), { seed: 1, numRuns: 12 });
  const wildest = wild.toSorted(
    (a, b) => explore(b).scene.varied.length - explore(a).scene.varied.length,
  )[0];
  const sources = [mild, wildest].flatMap((all) =>
    CHARTS.map((chart) => chartOf(all, chart).figure)
      .filter((figure) => !isEmpty(figure))
      .map((figure) => pgfplots(figure, PRINT.palette)),
  );
  const text = compileLatex(sources.join("\\clearpage\n"), folder, options);
  for (const { metrics } of mild) expect(text).toContain(metrics.cycles.toLocaleString("en"));
});
