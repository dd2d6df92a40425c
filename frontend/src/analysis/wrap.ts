/** Breaks text at spaces so that no line passes `width`. A longer word breaks where it must. */
export function wrapText(text: string, width: number, widthOf: (text: string) => number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const line = lines.at(-1);
    if (line !== undefined && widthOf(`${line} ${word}`) <= width) {
      lines[lines.length - 1] = `${line} ${word}`;
    } else lines.push(...piecesOf(word, width, widthOf));
  }
  return lines;
}

/** After one of its marks if it can, and else anywhere. */
function piecesOf(word: string, width: number, widthOf: (text: string) => number): string[] {
  if (widthOf(word) <= width) return [word];
  const parts = word
    .split(/(?<=[-+._=@/])/)
    .flatMap((part) => (widthOf(part) <= width ? [part] : Array.from(part)));
  const pieces = [""];
  for (const part of parts) {
    const piece = pieces.at(-1) ?? "";
    if (piece && widthOf(piece + part) > width) pieces.push(part);
    else pieces[pieces.length - 1] = piece + part;
  }
  return pieces;
}
