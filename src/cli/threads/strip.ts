// Strips a build on several threads. Each adds to the store as a job of its own would, and the main one lists it all.

import { SpirvError } from "../../core/base/errors.js";
import {
  type Outcome,
  type StripFilesOptions,
  type StripJob,
  type StrippedFile,
  Stripper,
  stripAll,
} from "../../node/strip-many.js";
import { SIGNALS } from "../../node/temporary-files.js";
import { warn } from "../output.js";
import { inThreads, type Take } from "./pool.js";

/** An error loses its class and fields between threads. */
type Posted = Outcome & { failure?: Pick<SpirvError, "code" | "message" | "fileOffset"> };

function posted({ result: { error, ...result }, entries }: Outcome): Posted {
  return {
    result,
    entries,
    failure: error && { code: error.code, message: error.message, fileOffset: error.fileOffset },
  };
}

function received({ result, entries, failure }: Posted): Outcome {
  const error = failure && Object.assign(new SpirvError(failure.code, failure.message), failure);
  return { result: { ...result, ...(error && { error }) }, entries };
}

/** Null for a file that is left to the main thread, which alone can remove a long write's temporary file at Ctrl-C. */
export async function stripEach(
  { jobs, options, turnPath }: { jobs: StripJob[]; options: StripFilesOptions; turnPath?: string },
  take: Take,
): Promise<[number, Posted | null][]> {
  const store =
    options.store === undefined || turnPath === undefined
      ? undefined
      : (await import("../../node/store/strip-target.js")).StripTarget.sharing(options.store, turnPath);
  const outcomes = await new Stripper(options, store).stripSmall(jobs, take);
  return outcomes.map(([at, outcome]) => [at, outcome && posted(outcome)]);
}

/** Ctrl-C waits for the work, so that no thread dies between writing a file and renaming it. */
async function deferringSignals<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const onSignal = (name: NodeJS.Signals): void => controller.abort(name);
  for (const name of SIGNALS) process.once(name, onSignal);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}

export function stripInThreads(
  jobs: StripJob[],
  options: StripFilesOptions,
  threads?: number,
): Promise<StrippedFile[]> {
  return deferringSignals((signal) =>
    stripAll(jobs, { ...options, signal, onWarning: warn }, async ({ store }) => {
      const work = { kind: "strip", task: { jobs, options, turnPath: store?.turnPath }, count: jobs.length } as const;
      return (await inThreads(work, stripEach, threads, signal)).map((outcome) => outcome && received(outcome));
    }),
  );
}
