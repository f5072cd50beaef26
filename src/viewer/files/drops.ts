// The files that were dropped or chosen, by their paths.

export type Dropped = [path: string, file: File];

const MOST_FOLDER_FILES = 10_000;

async function filesUnder(folder: FileSystemDirectoryEntry): Promise<Dropped[]> {
  const files: Dropped[] = [];
  // Chromium lets no page that was opened from disk read one.
  const unreadable = new Error(`the browser will not read the folder ${folder.name}, so drop the files in it`);
  const entries: FileSystemEntry[] = [folder];
  for (const entry of entries) {
    if (files.length === MOST_FOLDER_FILES) throw new Error(`${folder.name} has more than ${MOST_FOLDER_FILES} files`);
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      files.push([entry.fullPath.slice(1), file]);
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, () => reject(unreadable)));
    for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
  }
  return files.sort(([a], [b]) => a.localeCompare(b, "en"));
}

export async function droppedFiles({ items }: DataTransfer): Promise<Dropped[]> {
  // The items can be read only until the first wait.
  const lists = Array.from(items, async (item): Promise<Dropped[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry as FileSystemDirectoryEntry);
    return file ? [[file.name, file]] : [];
  });
  return (await Promise.all(lists)).flat();
}
