import { hasScheme, shownPath } from "../../core/base/addresses.js";
import { sum } from "../../core/base/collections.js";
import { messageAbout } from "../../core/base/errors.js";
import { plural } from "../../jobs/text/plural.js";
import { addressOf, localPath } from "../../node/files.js";
import { isSameFile } from "../../node/same-file.js";
import type { StripResult } from "../../node/strip-file.js";
import type { StripFilesOptions } from "../../node/strip-many.js";
import { isFolder } from "../../node/walk.js";
import { type Arguments, Exit, type Flags, required, storesIn, UsageError, wholeNumber } from "../arguments.js";
import { scanOptions } from "../decode-options.js";
import { print, printJson, warn } from "../output.js";
import { report, withOptions } from "../writing.js";

/** Of the variable's stores, the first folder is written to. An address there is only for reading. */
const folderToWrite = (flags: Flags): string | undefined =>
  flags.store?.[0] ?? storesIn(flags).find((each) => !hasScheme(localPath(each)));

function storeToWrite(flags: Flags, replacesInput: boolean): string | undefined {
  const stores = storesIn(flags);
  if (flags.store !== undefined && stores.length > 1) throw new UsageError("strip writes to one store");
  const store = folderToWrite(flags);
  if (store === undefined && stores.length > 0 && flags.sidecar === undefined) {
    const fault = `SPIRV_DEBUGINFO_STORE names no folder, and ${shownPath(stores[0])} can only be read`;
    if (replacesInput) throw new UsageError(`${fault}: give --store FOLDER, or unset it to discard the debug info`);
    warn(`${fault}, so the debug info is not kept`);
  }
  return store;
}

function stripOptions(flags: Flags, replacesInput: boolean): StripFilesOptions {
  return {
    store: storeToWrite(flags, replacesInput),
    build: flags.build,
    force: flags.force !== undefined,
    id: flags["no-id"] === undefined,
    reflection: flags.reflection !== undefined,
  };
}

function warnOf(files: (StripResult & { output: string })[]): void {
  const which = (field: "keptReflection" | "wasStripped"): string | undefined => {
    const [first, ...rest] = files.filter((file) => file[field]);
    return first && `${first.output}${rest.length > 0 ? ` and ${plural(rest.length, "more file")}` : ""}`;
  };
  const [reflecting, stripped] = [which("keptReflection"), which("wasStripped")];
  if (reflecting)
    warn(
      `kept UserSemantic and UserTypeGOOGLE in ${reflecting}, since some programs read them; --reflection removes them`,
    );
  if (stripped) warn(`${stripped} had been stripped already, so keep the sidecar or store that has the debug info`);
}

/** Only their debug ids tell a model's repeated blocks apart in a store. */
function warnOfNoIds(flags: Flags, store: string | undefined, paths: string[]): void {
  if (
    flags["no-id"] !== undefined &&
    store &&
    flags.sidecar === undefined &&
    paths.some((path) => /\.(vgf|b?pte)(\.gz)?$/i.test(path))
  )
    warn("with --no-id, a store cannot tell a model's repeated blocks apart; a sidecar can");
}

/** A module that had very little debug info grows by its debug id. */
const savingText = (bytes: number, store?: string): string =>
  `less ${plural(Math.max(bytes, 0), "byte")} of debug info${store ? `, which is in ${store}` : ""}`;

async function stripMany(paths: string[], flags: Flags): Promise<Exit> {
  const output = required(flags, "out");
  if (flags.sidecar !== undefined) throw new UsageError("a sidecar is for one file: for several, use --store");
  if (output === "-" || paths.some((path) => path === "-" || addressOf(path)))
    throw new UsageError("several files are stripped from files into a folder, not from or to a stream");
  const { stripJobs } = await import("../../node/strip-many.js");
  const { stripInThreads } = await import("../threads/strip.js");
  const jobs = stripJobs(paths, output, { store: folderToWrite(flags), onWarning: warn });
  if (jobs.length === 0) throw new UsageError(`there is no SPIR-V, VGF or .pte file in ${paths.join(", ")}`);
  const replacesInput = storesIn(flags).some(hasScheme) && jobs.some((job) => isSameFile(job.file, job.output));
  const options = { ...scanOptions(flags), ...stripOptions(flags, replacesInput), module: flags.module };
  const files = await stripInThreads(jobs, options, wholeNumber(flags, "jobs", 1, 256));
  for (const each of files) if (each.error) warn(messageAbout(each.file, each.error.message));
  const written = files.filter(({ error }) => !error);
  warnOf(written);
  warnOfNoIds(
    flags,
    options.store,
    jobs.map(({ file }) => file),
  );
  const removedBytes = sum(written.map((each) => each.removedBytes));
  if (flags.json !== undefined) printJson({ output, store: options.store ?? null, removedBytes, files });
  else print(`wrote ${plural(written.length, "file")} to ${output}, ${savingText(removedBytes, options.store)}`);
  return written.length < files.length ? Exit.Failure : Exit.Success;
}

export async function strip({ operands, flags }: Arguments): Promise<Exit> {
  const [input] = operands;
  if (operands.length > 1 || isFolder(input)) return stripMany(operands, flags);
  const output = required(flags, "out");
  const { sidecar } = flags;
  const settings = stripOptions(flags, input !== "-" && isSameFile(input, output));
  const { store } = settings;
  const { stripFile } = await import("../../node/strip-file.js");
  const result = await withOptions(flags, (options) => stripFile(input, output, { ...options, ...settings, sidecar }));
  warnOf([{ ...result, output }]);
  warnOfNoIds(flags, store, operands);
  const line = `wrote ${output}, ${savingText(result.removedBytes, store)}${sidecar ? `; its sidecar is ${sidecar}` : ""}`;
  return report(flags, { output, sidecar: sidecar ?? null, ...(store && { store }), ...result }, [line]);
}
