import { tex } from "./escape";

export interface TextTable {
  caption: string;
  columns: { title: string; unit: string; numeric: boolean }[];
  rows: string[][];
  notes: string[];
}

/** More rows than a page holds go into a longtable, since a float would run off the paper. */
const ROWS_PER_PAGE = 40;

const row = (cells: string[]) => `${cells.join(" & ")} \\\\`;

export function booktabs({ caption, columns, rows, notes }: TextTable): string {
  const cell = (text: string, index: number) =>
    tex(columns[index]?.numeric ? text.replace(/(^|[ (])-(?=\d)/g, "$1−") : text);
  const units = columns.map(({ unit }) => (unit ? `(${tex(unit)})` : ""));
  const alignment = `{@{}${columns.map(({ numeric }) => (numeric ? "r" : "l")).join("")}@{}}`;
  const head = [
    "\\toprule",
    row(columns.map(({ title }) => tex(title))),
    ...(units.some(Boolean) ? [row(units)] : []),
    "\\midrule",
  ];
  const body = [...rows.map((cells) => row(cells.map(cell))), "\\bottomrule"];
  const footnotes = notes.map(
    (note) => `\\par{\\footnotesize\\raggedright\\noindent ${tex(note)}\\par}`,
  );

  const lines =
    rows.length > ROWS_PER_PAGE
      ? [
          "% Needs \\usepackage{booktabs,longtable} and a one-column page.",
          "{\\scriptsize\\setlength{\\tabcolsep}{3pt}",
          `\\begin{longtable}${alignment}`,
          `\\caption{${tex(caption)}} \\\\`,
          ...head,
          "\\endfirsthead",
          ...head,
          "\\endhead",
          ...body,
          "\\end{longtable}}",
          ...footnotes,
        ]
      : [
          "% Needs \\usepackage{booktabs,graphicx}. The table shrinks only if it is too wide.",
          "\\begin{table}",
          "\\centering",
          `\\caption{${tex(caption)}}`,
          "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
          `\\begin{tabular}${alignment}`,
          ...head,
          ...body,
          "\\end{tabular}}",
          "\\par\\smallskip",
          ...footnotes,
          "\\end{table}",
        ];
  return `${lines.join("\n")}\n`;
}
