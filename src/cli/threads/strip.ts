// Strips a build on several threads. Each adds to the store as a job of its own would, and the main one lists it all.

import {
  type Outcome,
  type StripFilesOptions,
  type StripJob,
  type StrippedFile,
  Stripper,
} from "../../node/strip-many.js";
import { SIGNALS } from "../../node/temporary-files.js";
import type { StoreEntry } from "../../store/entry.js";
import { type Failure, failureOf } from "../failure.js";
import { inThreads, type Take } from "./pool.js";

type Result = Omit<StrippedFile, "error"> | { file: string; error: Failure };

interface Posted {
  result: Result;
  entries: StoreEntry[];
}

const posted = ({ result: { error, ...result }, entries }: Outcome): Posted => ({
  result: error ? { file: result.file, error: failureOf(error) } : result,
  entries,
});

/** Null for a file that is left to the main thread, which alone can remove a long write's temporary file at Ctrl-C. */
export async function stripEach(
  { jobs, options }: { jobs: StripJob[]; options: StripFilesOptions },
  take: Take,
): Promise<[number, Posted | null][]> {
  const outcomes = await new Stripper(options).stripSmall(jobs, take);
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

export function stripInThreads(jobs: StripJob[], options: StripFilesOptions, threads?: number): Promise<Result[]> {
  return deferringSignals(async (signal) => {
    // First, so that a store which cannot be written is reported from this thread.
    const stripper = new Stripper({ ...options, signal });
    const outcomes = await inThreads(
      { kind: "strip", task: { jobs, options }, count: jobs.length },
      stripEach,
      threads,
      signal,
    );
    try {
      signal.throwIfAborted();
      for (const [at, job] of jobs.entries()) outcomes[at] ??= posted(await stripper.stripLarge(job));
    } finally {
      stripper.list(outcomes);
    }
    return outcomes.flatMap((outcome) => outcome?.result ?? []);
  });
}
