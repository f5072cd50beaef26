// What `--run` and `--against` give the page. Comparisons are made here, so that a saved page holds no tensors, weights or log.
import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { shownPath } from "../core/base/addresses.js";
import { messageOf, SpirvError } from "../core/base/errors.js";
import { decodeText } from "../core/io/text-input.js";
import { startsAsCounts } from "../jobs/probe/shader/marks.js";
import { compareModels, withRun } from "../node/probe/compare.js";
import { statsOf } from "../node/same-file.js";
import { isFolder } from "../node/walk.js";
import type { PreloadedFile } from "../viewer/preload.js";
import { ANOTHER_BUILD, type Results, reportsIn, runErrors } from "../viewer/runs/results.js";
import { type Flags, UsageError } from "./arguments.js";
import { scanOptions } from "./decode-options.js";
import { allOf } from "./view-excerpts.js";

/** How the files are read, so that a served page follows them. */
interface Reader {
  watch(path: string): void;
  read(path: string): Promise<Uint8Array>;
  hashModel(): Promise<string>;
  /** Later on, a run that is stale or half done must not keep a rebuilt model from the page. */
  isFirstRead: boolean;
}

const nameOf = (path: string): string => basename(resolve(shownPath(path)));
const isReference = (path: string): boolean => isFolder(path) || /\.npz$/i.test(path);

function fileOf(path: string, results: Results): PreloadedFile {
  return { name: nameOf(path), role: "results", data: allOf(Buffer.from(JSON.stringify(results))) };
}

async function ofShader(path: string, reader: Reader): Promise<PreloadedFile> {
  const bytes = await reader.read(path);
  if (startsAsCounts(bytes)) return { name: nameOf(path), role: "counts", data: allOf(bytes) };
  return fileOf(path, reportsIn(decodeText(bytes).text));
}

async function ofModel(folder: string, reference: string, flags: Flags, reader: Reader): Promise<PreloadedFile> {
  const errors = await withRun(folder, reference, scanOptions(flags), async (run, theirs) => {
    if (run.manifest.model !== (await reader.hashModel())) throw new SpirvError("bad-run", ANOTHER_BUILD);
    return runErrors(run, theirs, nameOf(reference));
  });
  return fileOf(folder, errors);
}

async function ofTwoModels(earlier: string, model: string, flags: Flags): Promise<PreloadedFile> {
  const changes = await compareModels(earlier, model, scanOptions(flags));
  return fileOf(earlier, { kind: "changes", ...changes, against: nameOf(earlier) });
}

export async function runFiles(model: string, flags: Flags, reader: Reader): Promise<PreloadedFile[]> {
  const [runs, against] = [flags.run, flags.against].map((paths) => paths?.split("\n") ?? []);
  const [references, models] = [against.filter(isReference), against.filter((path) => !isReference(path))];
  if (reader.isFirstRead && runs.every((path) => statsOf(path)) && references.length !== Number(runs.some(isFolder)))
    throw new UsageError("--run with a probe's folder goes with one --against: an .npz of activations, or another run");
  for (const path of [...runs, ...against]) {
    reader.watch(path);
    for (const name of isFolder(path) ? readdirSync(path) : []) reader.watch(join(path, name));
  }
  const files: PreloadedFile[] = [];
  for (const [at, path] of [...runs, ...models].entries()) {
    try {
      if (at >= runs.length) files.push(await ofTwoModels(path, model, flags));
      else files.push(await (isFolder(path) ? ofModel(path, references[0], flags, reader) : ofShader(path, reader)));
    } catch (error) {
      if (reader.isFirstRead) throw error;
      files.push(fileOf(path, { kind: "fault", message: messageOf(error) }));
    }
  }
  return files;
}
