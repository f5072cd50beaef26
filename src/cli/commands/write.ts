import { expectApart } from "../../node/same-file.js";
import { unstripFile } from "../../node/unstrip-file.js";
import { annotateFile } from "../../node/write-files.js";
import { type Arguments, type Exit, required, storesIn, UsageError } from "../arguments.js";
import { httpOptions } from "../decode-options.js";
import { readNames } from "../names-input.js";
import { report, withOptions } from "../writing.js";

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
