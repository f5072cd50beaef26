import type { LineQuoter } from "../jobs/text/describe.js";
import { chosenModules } from "../model/choose-module.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { decodeFile, type FileOptions } from "../node/decode-file.js";
import type { Flags } from "./arguments.js";
import { decodeOptions, warnOfCut } from "./decode-options.js";
import { withProgress } from "./progress.js";

export async function openModel(
  path: string,
  flags: Flags,
  options?: FileOptions,
): Promise<{ model: Model; modules: SpirvModule[] }> {
  const model = await withProgress((onProgress) =>
    decodeFile(path, { ...decodeOptions(flags), ...options, onProgress }),
  );
  if (model.partial) warnOfCut(path, flags);
  return { model, modules: chosenModules(model, flags.module) };
}

/** For each module, a way to quote its source lines: from embedded text, or else from under `--source-root`. */
export async function quoters({ "source-root": root }: Flags): Promise<(module: SpirvModule) => LineQuoter> {
  if (root !== undefined) return (await import("./quote-from-disk.js")).quotersUnder(root);
  return (module) => (file, line) => module.sourceLine(file, line);
}
