// What info, check and coverage compute for one file. The results are plain data, so a worker can post them.

import { type Coverage, coverage } from "../../jobs/export/coverage.js";
import { type FileInfo, info } from "../../jobs/export/info.js";
import type { Diagnostic } from "../../model/check/diagnostic.js";
import { chosenModules } from "../../model/choose-module.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { decodeFile, type FileOptions } from "../../node/decode-file.js";

export interface Results {
  info: FileInfo;
  check: { partial: boolean; diagnostics: Diagnostic[] };
  coverage: { partial: boolean; modules: Coverage[] };
}

export type JobName = keyof Results;

const JOBS: { [Name in JobName]: (model: Model, modules: SpirvModule[]) => Results[Name] } = {
  info,
  check: ({ partial }, modules) => ({ partial, diagnostics: modules.flatMap((module) => module.diagnostics) }),
  coverage: ({ partial }, modules) => ({ partial, modules: modules.map(coverage) }),
};

/** `source` is the file's path, or all of its bytes. */
export async function surveyFile<Name extends JobName>(
  name: Name,
  source: string | Uint8Array,
  { module, ...options }: FileOptions & { module?: string },
): Promise<Results[Name]> {
  const { engine, limits, partial } = options;
  const hashes = name === "info";
  const model =
    typeof source === "string"
      ? await decodeFile(source, { ...options, hashes })
      : decodeSync(source, { engine, limits, partial, hashes });
  return JOBS[name](model, chosenModules(model, module));
}
