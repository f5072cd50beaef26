// What the commands that write a file share.
import type { WriteFileOptions } from "../node/rewrite.js";
import { isStandardOutput } from "../node/same-file.js";
import { Exit, type Flags } from "./arguments.js";
import { scanOptions } from "./decode-options.js";
import { print, printJson } from "./output.js";
import { withProgress } from "./progress.js";

export function withOptions<T>(flags: Flags, work: (options: WriteFileOptions) => Promise<T>): Promise<T> {
  return withProgress((onProgress) => work({ ...scanOptions(flags), module: flags.module, onProgress }));
}

/** Says nothing where the file itself went to standard output. */
export function report(flags: Flags, result: object, lines: string[]): Exit {
  if ([flags.out, flags.sidecar].some((path) => path !== undefined && isStandardOutput(path))) return Exit.Success;
  if (flags.json !== undefined) printJson(result);
  else for (const line of lines) print(line);
  return Exit.Success;
}
