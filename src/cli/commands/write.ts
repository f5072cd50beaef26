import { expectApart, isStandardOutput } from "../../node/same-file.js";
import { unstripFile } from "../../node/unstrip-file.js";
import { annotateFile, type WriteFileOptions } from "../../node/write-files.js";
import { type Arguments, Exit, type Flags, required, storesIn, UsageError } from "../arguments.js";
import { readNames } from "../names-input.js";
import { httpOptions, scanOptions, withProgress } from "../open.js";
import { print, printJson } from "../output.js";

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

export async function annotate({ operands: [file], flags }: Arguments): Promise<Exit> {
  const output = required(flags, "out");
  const path = required(flags, "names");
  expectApart([output], [path]);
  const names = await readNames(path);
  await withOptions(flags, (options) => annotateFile(file, output, names, options));
  return report(flags, { output }, [`wrote ${output}`]);
}

export async function unstrip({ operands: [file], flags }: Arguments): Promise<Exit> {
  const output = required(flags, "out");
  const { sidecar } = flags;
  const store = storesIn(flags);
  if (sidecar === undefined && store.length === 0)
    throw new UsageError("unstrip needs --sidecar SIDE or --store STORE");
  await withOptions(flags, (options) =>
    unstripFile(file, output, { ...options, ...httpOptions(flags), sidecar, store, build: flags.build }),
  );
  return report({ ...flags, sidecar: undefined }, { output }, [`wrote ${output}`]);
}
