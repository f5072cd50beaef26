// Runs info, check or coverage on many files.

import { shownPath } from "../../core/base/addresses.js";
import { isSpirvError } from "../../core/base/errors.js";
import type { Progress } from "../../core/driver/options.js";
import { Passes } from "../../core/scan/passes.js";
import { isPlainlySound } from "../../model/check/plainly-sound.js";
import { SmallFiles } from "../../node/small-files.js";
import { filesUnder, isFolder } from "../../node/walk.js";
import { type Flags, UsageError, wholeNumber } from "../arguments.js";
import { decodeOptions } from "../decode-options.js";
import { type Failure, failureOf } from "../failure.js";
import { warn } from "../output.js";
import { withProgress } from "../progress.js";
import { inThreads, type Take } from "./pool.js";
import type { JobName, Results } from "./survey-file.js";

export type Outcome<Name extends JobName> = { file: string; result: Results[Name] } | { file: string; error: Failure };

/** Gives a function for one file after another. A bad file is an outcome like any other, so that the rest are still read. */
function surveyor<Name extends JobName>(
  name: Name,
  flags: Flags,
): (file: string, onProgress?: (progress: Progress) => void) => Promise<Outcome<Name>> {
  const options = { ...decodeOptions(flags), module: flags.module };
  const smallFiles = new SmallFiles();
  return async (file, onProgress) => {
    try {
      const bytes = file === "-" || options.store || options.sidecar ? undefined : smallFiles.read(file)?.bytes;
      const passes = name === "check" && bytes && Passes.ofBare(bytes, options);
      // The decoder is loaded only if a file needs it.
      const result =
        passes && isPlainlySound(passes)
          ? ({ partial: false, diagnostics: [] } as Results["check"] as Results[Name])
          : await (await import("./survey-file.js")).surveyFile(name, bytes ?? file, { ...options, onProgress });
      return { file: shownPath(file), result };
    } catch (error) {
      if (!isSpirvError(error)) throw error;
      return { file: shownPath(file), error: failureOf(error) };
    }
  };
}

export async function surveyEach<Name extends JobName>(
  { name, files, flags }: { name: Name; files: string[]; flags: Flags },
  take: Take,
): Promise<[number, Outcome<Name>][]> {
  const outcomeOf = surveyor(name, flags);
  const outcomes: [number, Outcome<Name>][] = [];
  for (let at = take(); at !== undefined; at = take()) outcomes.push([at, await outcomeOf(files[at])]);
  return outcomes;
}

/** Runs a job on every file, and on those under folders. */
export async function survey<Name extends JobName>(
  name: Name,
  paths: string[],
  flags: Flags,
): Promise<Outcome<Name>[]> {
  const files = paths.flatMap((path) => (isFolder(path) ? filesUnder(path, { onWarning: warn }) : [path]));
  if (files.length === 0) throw new UsageError(`there is no .spv, .vgf, .pte or .bpte file in ${paths.join(", ")}`);
  const threads = wholeNumber(flags, "jobs", 1, 256);
  if (files.length === 1) return [await withProgress((onProgress) => surveyor(name, flags)(files[0], onProgress))];
  // Only the main thread has standard input.
  return inThreads(
    { kind: "survey", task: { name, files, flags }, count: files.length },
    surveyEach<Name>,
    files.includes("-") ? 1 : threads,
  );
}
