export function download(name: string, content: Blob | string): void {
  const blob = typeof content === "string" ? new Blob([content], { type: "text/plain" }) : content;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Browsers ask before they save several files, or drop some. */
export async function downloadZip(name: string, files: readonly (readonly [string, Blob])[]) {
  const { zipSync } = await import("fflate");
  const read = files.map(async ([path, blob]) => [path, new Uint8Array(await blob.arrayBuffer())]);
  const zipped = zipSync(Object.fromEntries(await Promise.all(read)));
  download(name, new Blob([zipped.slice()], { type: "application/zip" }));
}

/** A file name that shells and LaTeX's \includegraphics accept without quoting. */
export function fileStem(title: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, 60) ?? "study";
}
