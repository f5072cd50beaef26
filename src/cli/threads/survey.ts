// What info, check and coverage compute for one file. The results are plain data, so a worker can post them.

import { shownPath } from "../../core/base/addresses.js";
import { isSpirvError } from "../../core/base/errors.js";
import { type Coverage, coverage } from "../../jobs/export/coverage.js";
import { type FileInfo, info } from "../../jobs/export/info.js";
import type { Diagnostic } from "../../model/check/checker.js";
import { chosenModules } from "../../model/choose-module.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { decodeFile, type FileOptions } from "../../node/decode-file.js";
import { SmallFiles } from "../../node/small-files.js";
import { filesUnder, isFolder } from "../../node/walk.js";
import { type Flags, UsageError, wholeNumber } from "../arguments.js";
import { type Failure, failureOf } from "../failure.js";
import { decodeOptions, withProgress } from "../open.js";
import { warn } from "../output.js";
import type { Take } from "./pool.js";

export interface Results {
  info: FileInfo;
  check: { partial: boolean; diagnostics: Diagnostic[] };
  coverage: { partial: boolean; modules: Coverage[] };
}

export type JobName = keyof Results;

export type Outcome<Name extends JobName> = { file: string; result: Results[Name] } | { file: string; error: Failure };

const JOBS: { [Name in JobName]: (model: Model, modules: SpirvModule[]) => Results[Name] } = {
  info,
  check: ({ partial }, modules) => ({ partial, diagnostics: modules.flatMap((module) => module.diagnostics) }),
  coverage: ({ partial }, modules) => ({ partial, modules: modules.map(coverage) }),
};

const optionsFor = (name: JobName, flags: Flags): FileOptions => ({ ...decodeOptions(flags), hashes: name === "info" });

/** A bad file is an outcome like any other, so that the rest are still read. */
async function runJob<Name extends JobName>(
  name: Name,
  file: string,
  flags: Flags,
  open: (file: string) => Model | Promise<Model>,
): Promise<Outcome<Name>> {
  try {
    const model = await open(file);
    return { file: shownPath(file), result: JOBS[name](model, chosenModules(model, flags.module)) };
  } catch (error) {
    if (!isSpirvError(error)) throw error;
    return { file: shownPath(file), error: failureOf(error) };
  }
}

export async function surveyEach<Name extends JobName>(
  { name, files, flags }: { name: Name; files: string[]; flags: Flags },
  take: Take,
): Promise<[number, Outcome<Name>][]> {
  const options = optionsFor(name, flags);
  const { engine, limits, partial, hashes } = options;
  const smallFiles = new SmallFiles();
  const open = (file: string): Model | Promise<Model> => {
    const small = file !== "-" && !options.store && !options.sidecar && smallFiles.read(file);
    return small ? decodeSync(small.bytes, { engine, limits, partial, hashes }) : decodeFile(file, options);
  };
  const outcomes: [number, Outcome<Name>][] = [];
  for (let at = take(); at !== undefined; at = take()) outcomes.push([at, await runJob(name, files[at], flags, open)]);
  return outcomes;
}

/** Runs a job on every file, and on those under folders. */
export async function survey<Name extends JobName>(
  name: Name,
  paths: string[],
  flags: Flags,
): Promise<Outcome<Name>[]> {
  const files = paths.flatMap((path) => (isFolder(path) ? filesUnder(path, { onWarning: warn }) : [path]));
  if (files.length === 0) throw new UsageError(`there is no .spv, .vgf, .pte or .bpte file in ${paths.join(", ")}`);
  const threads = wholeNumber(flags, "jobs", 1, 256);
  if (files.length === 1) {
    const open = (file: string): Promise<Model> =>
      withProgress((onProgress) => decodeFile(file, { ...optionsFor(name, flags), onProgress }));
    return [await runJob(name, files[0], flags, open)];
  }
  const { inThreads } = await import("./pool.js");
  // Only the main thread has standard input.
  return inThreads(
    { kind: "survey", task: { name, files, flags }, count: files.length },
    surveyEach<Name>,
    files.includes("-") ? 1 : threads,
  );
}
