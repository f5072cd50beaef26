// What info, check and coverage compute for one file. The results are plain data, so a worker can post them.
import { isSpirvError } from "../../base/errors.js";
import type { Diagnostic, Model, Progress, SpirvModule } from "../../index.js";
import { decodeFile } from "../../node/files.js";
import { chosenModules } from "../../reports/choose-module.js";
import { type Coverage, coverage } from "../../reports/coverage.js";
import { type FileInfo, info } from "../../reports/info.js";
import type { Flags } from "../arguments.js";
import { type Failure, failureOf } from "../failure.js";
import { decodeOptions } from "../open.js";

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

/** A bad file is an outcome like any other, so that the rest are still read. */
export async function runJob<Name extends JobName>(
  name: Name,
  file: string,
  flags: Flags,
  onProgress?: (progress: Progress) => void,
): Promise<Outcome<Name>> {
  try {
    const model = await decodeFile(file, { ...decodeOptions(flags), hashes: name === "info", onProgress });
    return { file, result: JOBS[name](model, chosenModules(model, flags.module)) };
  } catch (error) {
    if (!isSpirvError(error)) throw error;
    return { file, error: failureOf(error) };
  }
}
