/** The programs that exports are checked with. Tests skip, and say so, where one is absent. */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const has = (program, ...args) => spawnSync(program, args).status === 0;

export const HAS_LATEX = has("kpsewhich", "booktabs.sty", "pgfplots.sty") && has("pdftotext", "-v");

export const pdfText = (path) =>
  execFileSync("pdftotext", ["-layout", path, "-"], { encoding: "utf8" }).normalize();

/** The text of the PDF that pdfLaTeX makes of `body`, with only the packages that exports name. All must fit. */
export function compileLatex(body, folder, options = "") {
  const preamble = String.raw`\documentclass[${options}]{article}\usepackage{booktabs,longtable,graphicx,pgfplots}
    \pgfplotsset{compat=1.16}\usetikzlibrary{patterns}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, "paper.tex"),
    `${preamble}\n\\begin{document}\n${body}\n\\end{document}\n`,
  );
  const flags = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"];
  const { status, stdout } = spawnSync("pdflatex", [...flags, "paper.tex"], {
    cwd: folder,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stdout.slice(-2000));
  const overflows = stdout.match(/Overfull.*|Float too large.*/g);
  if (overflows) throw new Error(overflows.join("\n"));
  return pdfText(join(folder, "paper.pdf"));
}
