// Finds what each dropped file is. The files of a probe's folder, or of a run's timings, become one.

import { distinct, groupBy } from "../../core/base/collections.js";
import { formatOf } from "../../core/containers/formats.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import { gunzipAll, gunzipText } from "../../core/io/gunzip-all.js";
import { isGzip } from "../../core/io/gzip.js";
import { decodeText } from "../../core/io/text-input.js";
import { MANIFEST, parseManifest } from "../../jobs/probe/model/manifest.js";
import { COUNTS_START_BYTES, startsAsCounts } from "../../jobs/probe/shader/marks.js";
import { arePartsOfOneRun, isOfRunner, oldestOf, timingsAround, timingsAt } from "../../jobs/profile/folders.js";
import {
  COUNTS_FILE,
  filesListedIn,
  PROGRAM_MANIFEST,
  parseProgramManifest,
  SHADER_FILE,
} from "../../jobs/program/manifest.js";
import { isProbesLog } from "../../jobs/symbolize/log-tally.js";
import { expectNoLoneArray, logReports, openProgram, type Results } from "../../jobs/view/results.js";
import { failure, type Message } from "../ui/messages.js";
import { baseOf, DroppedTree, folderOf, notDroppedWith } from "./dropped-tree.js";
import type { Dropped } from "./drops.js";
import { bytesOf, type InputFile } from "./input-file.js";

const TIMINGS_NAME = /\.(csv|tsv|jsonl?|txt)(\.gz)?$/i;
const PACKED_TEXT_NAME = /\.(csv|tsv|jsonl?|txt|log)\.gz$/i;
const PACKED_BUFFER_NAME = /\.(bin|counts)\.gz$/i;
const MODEL_NAME = /\.(spv|spvasm|vgf|b?pte|tflite)$/i;
/** What probe and the scenario runner write. The probed copy of the model is among them. */
const OF_A_RUN = /(\.npy|model\.vgf|^(scenario|probe)\.json)$/;
const isOfProgram = (name: string): boolean => name === PROGRAM_MANIFEST || SHADER_FILE.test(name);

/** The bytes are copied, since a browser will not read a file again once it has changed. */
const fileOf = (path: string, role: InputFile["role"], data: Blob | Uint8Array | string): InputFile => ({
  path,
  name: path,
  role,
  data: data instanceof Blob ? data : new Blob([data as BlobPart]),
});

const resultsFile = (path: string, results: Results): InputFile => fileOf(path, "results", JSON.stringify(results));

async function ofText(path: string, data: File): Promise<InputFile> {
  const bytes = await gunzipText(await bytesOf({ data }));
  const { text } = decodeText(bytes);
  if (isProbesLog(text) || /^[^/]*\.log(\.gz)?$/i.test(path)) return resultsFile(path, logReports(text));
  if (!TIMINGS_NAME.test(path)) return fileOf(path, "source", data);
  const file = fileOf(path, "timings", bytes);
  return {
    ...file,
    timings: { isRun: false, modified: data.lastModified, files: [{ name: baseOf(path), data: file.data }] },
  };
}

/** What is not known is passed over in a folder. By itself it is taken for a model, whose decode will say what it is instead. */
async function ofLoose(path: string, data: File): Promise<InputFile[]> {
  const start = await bytesOf({ data: data.slice(0, COUNTS_START_BYTES) });
  if (isSidecar(start)) return [fileOf(path, "sidecar", data)];
  if (PACKED_TEXT_NAME.test(path)) return [await ofText(path, data)];
  if (PACKED_BUFFER_NAME.test(path) && isGzip(start))
    return ofLoose(
      path.slice(0, -".gz".length),
      new File([(await gunzipAll(await bytesOf({ data }))) as BlobPart], path),
    );
  if (formatOf(start) || isGzip(start) || MODEL_NAME.test(path)) return [fileOf(path, "model", data)];
  if (/\.npz$/i.test(path)) return [fileOf(path, "reference", data)];
  // By itself it would show a run's counts, but none of its NaNs.
  if (COUNTS_FILE.test(baseOf(path))) throw notDroppedWith(PROGRAM_MANIFEST);
  if (startsAsCounts(start)) return [fileOf(path, "counts", await bytesOf({ data }))];
  const isUtf16 = start[0] + start[1] === 0xff + 0xfe;
  if (!start.includes(0) || isUtf16 || TIMINGS_NAME.test(path)) return [await ofText(path, data)];
  if (path.includes("/")) return [];
  expectNoLoneArray(start, "this");
  return [fileOf(path, "model", data)];
}

/** A probe that saves no layer, and was timed, is only its timings. */
function ofRun(tree: DroppedTree, folder: string): InputFile[] {
  const path = tree.join(folder, MANIFEST);
  if (parseManifest(tree.read(path), path).taps.length === 0 && timingsAround(tree, folder).length > 0) return [];
  const arrays = tree.namesIn(folder).filter((name) => name.endsWith(".npy"));
  const blobOf = (name: string): Blob => tree.files.get(tree.join(folder, name)) as Blob;
  const members = new Map(arrays.toSorted().map((name) => [name, blobOf(name)]));
  return [{ ...fileOf(folder || "run", "run", tree.read(path)), members, isUnnamed: !folder }];
}

function ofTimings(tree: DroppedTree, name: string, folders: string[]): InputFile {
  const found = folders.flatMap((folder) => timingsAt(tree, folder));
  const files = found.map(({ path, name, ran }) => ({ name, ran, data: new Blob([tree.read(path) as BlobPart]) }));
  const probes = found.flatMap(({ probe }) => probe ?? []);
  // By itself, a file is not taken for the whole of a run.
  const isRun = name !== "" || files.length > 1;
  const file = fileOf(isRun ? name || "timings" : found[0].path, "timings", "");
  return { ...file, timings: { isRun, files, modified: oldestOf(tree, found) }, probes, isUnnamed: isRun && !name };
}

async function ofProgram(tree: DroppedTree, folder: string): Promise<InputFile[]> {
  const path = tree.join(folder, PROGRAM_MANIFEST);
  const manifest = parseProgramManifest(tree.read(path), path);
  await tree.load(filesListedIn(manifest).map((name) => tree.join(folder, name)));
  const read = (name: string): Uint8Array => tree.read(tree.join(folder, name));
  const { files, results } = openProgram(manifest, read);
  const shaders = files.map(({ name, label, bytes }) => ({ ...fileOf(name, "model", bytes), shader: label }));
  return [...shaders, { ...resultsFile(folder || "run", results), isUnnamed: !folder }];
}

/** `folders` lie side by side in `parent`. Those of probes for different delegates are one run. */
function ofTimedFolders(tree: DroppedTree, parent: string, folders: string[]): InputFile[] {
  if (folders.length > 1 && arePartsOfOneRun(tree, folders)) return [ofTimings(tree, parent || "timings", folders)];
  return folders.map((folder) => ofTimings(tree, folder, [folder]));
}

export async function sortFiles(dropped: Dropped[]): Promise<{ files: InputFile[]; messages: Message[] }> {
  const tree = new DroppedTree(dropped);
  const paths = [...tree.files.keys()];
  const foldersWith = (isIt: (name: string) => boolean): string[] =>
    distinct(paths.filter((path) => isIt(baseOf(path))).map(folderOf));
  const runs = foldersWith((name) => name === MANIFEST);
  const programs = foldersWith((name) => name === PROGRAM_MANIFEST);
  const timed = foldersWith(isOfRunner);
  await tree.load(paths.filter((path) => isOfRunner(path) || [MANIFEST, PROGRAM_MANIFEST].includes(baseOf(path))));
  const isLoose = ([path]: Dropped): boolean =>
    !(runs.includes(folderOf(path)) && OF_A_RUN.test(baseOf(path))) &&
    !(programs.includes(folderOf(path)) && isOfProgram(baseOf(path))) &&
    !(timed.includes(folderOf(path)) && (isOfRunner(path) || (path.includes("/") && path.endsWith(".json"))));

  const sorted: { files: InputFile[]; messages: Message[] } = { files: [], messages: [] };
  const add = async (name: string, read: () => InputFile[] | Promise<InputFile[]>): Promise<void> => {
    try {
      sorted.files.push(...(await read()));
    } catch (error) {
      sorted.messages.push(failure(name, error));
    }
  };
  for (const [path, data] of dropped.filter(isLoose)) await add(path, () => ofLoose(path, data));
  for (const [parent, folders] of groupBy(timed, folderOf))
    await add(parent || "timings", () => ofTimedFolders(tree, parent, folders));
  for (const folder of runs) await add(folder || "run", () => ofRun(tree, folder));
  for (const folder of programs) await add(folder || "run", () => ofProgram(tree, folder));
  return sorted;
}
