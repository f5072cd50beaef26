// What `--run` and `--against` give the page. Comparisons are made here, so that a saved page holds no tensors, weights or log.
import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { shownPath } from "../base/addresses.js";
import { SpirvError } from "../base/errors.js";
import { decodeText } from "../io/text-input.js";
import type { Model } from "../model/model.js";
import { hashesOf } from "../model/summaries.js";
import { compareModels, withRun } from "../node/probe/compare.js";
import { isFolder } from "../node/walk.js";
import { startsAsCounts } from "../probe/shader/marks.js";
import type { PreloadedFile } from "../viewer/preload.js";
import { ANOTHER_BUILD, isRunOf, type Results, reportsIn, runErrors } from "../viewer/runs/results.js";
import { type Flags, UsageError } from "./arguments.js";
import { scanOptions } from "./open.js";
import { allOf } from "./view-excerpts.js";

/** How the files are read, so that a served page follows them. */
interface Reader {
  watch(path: string): void;
  read(path: string): Promise<Uint8Array>;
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

/** A run must be of `model`, if that is given. */
export async function runFiles(
  modelPath: string,
  flags: Flags,
  reader: Reader,
  model?: Model,
): Promise<PreloadedFile[]> {
  const [runs, against] = [flags.run, flags.against].map((paths) => paths?.split("\n") ?? []);
  const [folders, references] = [runs.filter(isFolder), against.filter(isReference)];
  const files = await Promise.all(runs.filter((path) => !isFolder(path)).map((path) => ofShader(path, reader)));
  if (references.length !== Math.min(folders.length, 1))
    throw new UsageError("--run with a probe's folder goes with one --against: an .npz of activations, or another run");
  for (const path of [...folders, ...against]) {
    reader.watch(path);
    for (const name of isFolder(path) ? readdirSync(path) : []) reader.watch(join(path, name));
  }
  for (const folder of folders) {
    const errors = await withRun(folder, references[0], scanOptions(flags), (run, reference) =>
      runErrors(run, reference, nameOf(references[0])),
    );
    if (
      model &&
      !isRunOf(
        errors,
        model.modules.map((module) => hashesOf(module)?.sha256),
      )
    )
      throw new SpirvError("bad-run", `${folder}: ${ANOTHER_BUILD}`);
    files.push(fileOf(folder, errors));
  }
  for (const path of against.filter((each) => !isReference(each))) {
    const changes = await compareModels(path, modelPath, scanOptions(flags));
    files.push(fileOf(path, { kind: "changes", ...changes, against: nameOf(path) }));
  }
  return files;
}
