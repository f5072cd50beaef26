import { sum } from "../../base/collections.js";
import { messageAbout } from "../../base/errors.js";
import { addressOf } from "../../node/files.js";
import { stripJobs } from "../../node/strip-many.js";
import { isFolder } from "../../node/walk.js";
import { stripFile } from "../../node/write-files.js";
import { type Arguments, Exit, type Flags, required, storesIn, UsageError, wholeNumber } from "../arguments.js";
import { scanOptions } from "../open.js";
import { plural, print, printJson, warn } from "../output.js";
import { stripInThreads } from "../threads/strip.js";
import { report, withOptions } from "./write.js";

/** Of the variable's stores, the first folder is written to. An address there is only for reading. */
function storeToWrite(flags: Flags): string | undefined {
  const stores = storesIn(flags);
  if (flags.store === undefined) return stores.find((store) => !addressOf(store));
  if (stores.length > 1) throw new UsageError("strip writes to one store");
  return stores[0];
}

async function stripMany(paths: string[], flags: Flags, store: string | undefined): Promise<Exit> {
  const output = required(flags, "out");
  if (flags.sidecar !== undefined) throw new UsageError("a sidecar is for one file: for several, use --store");
  if (output === "-" || paths.some((path) => path === "-" || addressOf(path)))
    throw new UsageError("several files are stripped from files into a folder, not from or to a stream");
  const jobs = stripJobs(paths, output);
  if (jobs.length === 0) throw new UsageError(`there is no SPIR-V, VGF or .pte file in ${paths.join(", ")}`);
  const options = { ...scanOptions(flags), module: flags.module, store, force: flags.force !== undefined };
  const files = await stripInThreads(jobs, options, wholeNumber(flags, "jobs", 1, 256));
  for (const each of files) if ("error" in each) warn(messageAbout(each.file, each.error.message));
  const savings = files.flatMap((each) => ("error" in each ? [] : each.removedBytes));
  const [written, removedBytes] = [savings.length, sum(savings)];
  if (flags.json !== undefined) printJson({ output, store: store ?? null, removedBytes, files });
  else
    print(
      `wrote ${plural(written, "file")} to ${output}, less ${plural(removedBytes, "byte")} of debug info${store ? `, which is in ${store}` : ""}`,
    );
  return written < files.length ? Exit.Failure : Exit.Success;
}

export async function strip({ operands, flags }: Arguments): Promise<Exit> {
  const store = storeToWrite(flags);
  if (operands.length > 1 || isFolder(operands[0])) return stripMany(operands, flags, store);
  const output = required(flags, "out");
  const { sidecar } = flags;
  const force = flags.force !== undefined;
  const { removedBytes } = await withOptions(flags, (options) =>
    stripFile(operands[0], output, { ...options, sidecar, store, force }),
  );
  const kept = `${store ? `, which is in ${store}` : ""}${sidecar ? `; its sidecar is ${sidecar}` : ""}`;
  const line = `wrote ${output}, less ${plural(removedBytes, "byte")} of debug info${kept}`;
  return report(flags, { output, sidecar: sidecar ?? null, ...(store && { store }), removedBytes }, [line]);
}
