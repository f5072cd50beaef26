import { expectApart, isStandardOutput } from "../../node/same-file.js";
import { annotateFile, stripFile, type WriteFileOptions } from "../../node/write-files.js";
import { type Arguments, Exit, type Flags, required } from "../arguments.js";
import { readNames } from "../names-input.js";
import { scanOptions, withProgress } from "../open.js";
import { plural, print, printJson } from "../output.js";

function withOptions<T>(flags: Flags, work: (options: WriteFileOptions) => Promise<T>): Promise<T> {
  return withProgress((onProgress) => work({ ...scanOptions(flags), module: flags.module, onProgress }));
}

/** Says nothing where the file itself went to standard output. */
function report(flags: Flags, result: object, lines: string[]): Exit {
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

export async function strip({ operands: [file], flags }: Arguments): Promise<Exit> {
  const output = required(flags, "out");
  const { sidecar } = flags;
  const force = flags.force !== undefined;
  const { removedBytes } = await withOptions(flags, (options) =>
    stripFile(file, output, { ...options, sidecar, force }),
  );
  const line = `wrote ${output}, less ${plural(removedBytes, "byte")} of debug info${sidecar ? `; its sidecar is ${sidecar}` : ""}`;
  return report(flags, { output, sidecar: sidecar ?? null, removedBytes }, [line]);
}
