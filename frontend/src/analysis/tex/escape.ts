const REPLACEMENTS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "{''}",
  "`": "{`}",
  // After a row's end, LaTeX would read these as arguments of the line break.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
  "×": "$\\times$",
  "·": "$\\cdot$",
  "†": "$^\\dagger$",
  "²": "$^2$",
  "³": "$^3$",
  µ: "$\\mu$",
  μ: "$\\mu$",
  "±": "$\\pm$",
  "≤": "$\\leq$",
  "≥": "$\\geq$",
  "°": "$^\\circ$",
  "−": "$-$",
  "–": "--",
  "—": "---",
  "…": "\\dots{}",
  "‘": "{`}",
  "’": "'",
  "“": "{``}",
  "”": "{''}",
  ß: "\\ss{}",
  æ: "\\ae{}",
  Æ: "\\AE{}",
  ø: "\\o{}",
  Ø: "\\O{}",
  ł: "\\l{}",
  Ł: "\\L{}",
};

// prettier-ignore
const ACCENTS: Record<string, string> = {
  "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
  "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c",
};

function escapeCharacter(character: string): string {
  const replacement = REPLACEMENTS[character];
  if (replacement) return replacement;
  if ("#$%&_{}".includes(character)) return `\\${character}`;
  if (/[ -~]/.test(character)) return character;
  const [letter = "", accent = "", ...more] = character.normalize("NFD");
  if (/[a-z]/i.test(letter) && ACCENTS[accent] && more.length === 0) {
    return `\\${ACCENTS[accent]}{${letter}}`;
  }
  // pdfLaTeX stops at a character that it has no font for, so name it instead.
  const code = character.codePointAt(0) ?? 0;
  return `(U+${code.toString(16).toUpperCase().padStart(4, "0")})`;
}

/** Any text as ASCII LaTeX that prints it and runs no command from it. */
export function tex(text: string): string {
  return Array.from(text.normalize("NFC").replace(/\s+/g, " "), escapeCharacter).join("");
}
