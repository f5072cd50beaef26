// What find, size and diff do with a folder.
import { relative } from "node:path";
import { isSpirvError, messageAbout } from "../core/base/errors.js";
import { filesUnder } from "../node/walk.js";
import { UsageError } from "./arguments.js";
import { type Failure, failureOf } from "./failure.js";
import { warn } from "./output.js";
import { withStatusLine } from "./progress.js";

export interface FolderResults<Result> {
  /** `name` is the path within the folder. */
  done: { file: string; name: string; result: Result }[];
  failed: { file: string; error: Failure }[];
}

/** A file that fails is reported, and the rest are still done. */
export function eachFileIn<Result>(
  folder: string,
  job: (file: string, name: string) => Promise<Result>,
): Promise<FolderResults<Result>> {
  const files = filesUnder(folder, { onWarning: warn });
  if (files.length === 0) throw new UsageError(`there is no .spv, .vgf, .pte or .bpte file in ${folder}`);
  return withStatusLine(async (show) => {
    const results: FolderResults<Result> = { done: [], failed: [] };
    for (const [at, file] of files.entries()) {
      show(`file ${at + 1} of ${files.length}`);
      const name = relative(folder, file).replaceAll("\\", "/");
      try {
        results.done.push({ file, name, result: await job(file, name) });
      } catch (cause) {
        if (!isSpirvError(cause)) throw cause;
        const error = failureOf(cause);
        warn(messageAbout(file, error.message));
        results.failed.push({ file, error });
      }
    }
    return results;
  });
}

/** As `info` and `check` give it for a folder. */
export function folderJson({ done, failed }: FolderResults<object>): object {
  return { files: [...done.map(({ file, result }) => ({ file, ...result })), ...failed] };
}
