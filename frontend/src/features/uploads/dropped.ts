/** Files from a drop or a file dialog, each under its path in the folder that was chosen. */

export interface Chosen {
  path: string;
  file: File;
}

/** Hidden folders, such as .git, are not the user's work and can be huge. */
const isHidden = (name: string) => name.startsWith(".");

async function walk(entry: FileSystemEntry): Promise<Chosen[]> {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Chosen[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return found;
    for (const child of batch) found.push(...(await walk(child)));
  }
}

export function fromDialog(files: Iterable<File>): Chosen[] {
  return [...files]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !path.split("/").some(isHidden));
}

export async function fromDrop({ items, files }: DataTransfer): Promise<Chosen[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length ? (await Promise.all(entries.map(walk))).flat() : fromDialog(files);
}
