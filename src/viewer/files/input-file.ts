import { fromBase64 } from "../../core/base/bytes.js";
import { formatOf } from "../../core/containers/formats.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import { isGzip } from "../../core/io/gzip.js";
import { expectTextSize } from "../../core/io/text-input.js";
import { startsAsCounts } from "../../jobs/probe/shader/marks.js";
import type { Excerpts, Preload, PreloadedFile, Role } from "../preload.js";

/** A file that the page was given, by a drop or by the command. */
export interface InputFile
  extends Pick<Preload, "module" | "partial" | "skip">,
    Pick<PreloadedFile, "stored" | "warning"> {
  /** With its path, if it came in a folder. */
  name: string;
  role: Role;
  data: Blob | Excerpts | { url: string };
  /** For a run, whose data is its manifest: the arrays beside that, by name. */
  members?: Map<string, Blob>;
}

const MOST_FOLDER_FILES = 2000;
const TIMINGS_NAME = /\.(csv|tsv|jsonl?|txt)$/i;
const MODEL_NAME = /\.(spv|spvasm|vgf|b?pte|tflite)$/i;

/** All of a file that is not a model. */
export async function bytesOf({ data }: InputFile): Promise<Uint8Array> {
  if ("ranges" in data) return fromBase64(data.ranges[0].bytes);
  if ("size" in data) expectTextSize(data.size);
  return new Uint8Array(await ("url" in data ? await fetch(data.url) : data).arrayBuffer());
}

/** Undefined for a file that is no text and none of ours. */
async function roleOf(file: File): Promise<Role | undefined> {
  const start = new Uint8Array(await file.slice(0, 512).arrayBuffer());
  if (isSidecar(start)) return "sidecar";
  if (formatOf(start) || isGzip(start) || MODEL_NAME.test(file.name)) return "model";
  if (/\.npz$/i.test(file.name)) return "reference";
  if (startsAsCounts(start)) return "counts";
  if (TIMINGS_NAME.test(file.name)) return "timings";
  const isUtf16 = start[0] + start[1] === 0xff + 0xfe;
  return start.includes(0) && !isUtf16 ? undefined : "source";
}

/** What is not known is taken for a model, whose decode will say what it is instead. */
export async function inputFile(file: File): Promise<InputFile> {
  return { name: file.name, role: (await roleOf(file).catch(() => undefined)) ?? "model", data: file };
}

async function filesUnder(folder: FileSystemDirectoryEntry): Promise<InputFile[]> {
  const files: InputFile[] = [];
  // Chromium lets no page that was opened from disk read one.
  const unreadable = new Error(`the browser will not read the folder ${folder.name}, so drop the files in it`);
  const entries: FileSystemEntry[] = [folder];
  for (const entry of entries) {
    if (files.length === MOST_FOLDER_FILES) throw new Error(`${folder.name} has more than ${MOST_FOLDER_FILES} files`);
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      const data = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      const role = await roleOf(data);
      if (role) files.push({ name: entry.fullPath.slice(1), role, data });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, () => reject(unreadable)));
    for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
  }
  return files;
}

export async function droppedFiles({ items }: DataTransfer): Promise<InputFile[]> {
  // The items can be read only until the first wait.
  const lists = Array.from(items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry as FileSystemDirectoryEntry);
    return file ? [await inputFile(file)] : [];
  });
  return (await Promise.all(lists)).flat();
}

/** Known only for a file that was dropped or chosen. */
export const modifiedOf = ({ data }: InputFile): number | undefined =>
  data instanceof File ? data.lastModified : undefined;
