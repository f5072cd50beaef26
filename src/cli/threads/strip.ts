// Strips a build on several threads. Each adds to the store as a job of its own would.
import { Pacer } from "../../io/pacing.js";
import { type StripFilesOptions, type StripJob, type StrippedFile, Stripper } from "../../node/strip-many.js";
import { SIGNALS } from "../../node/temporary-files.js";
import { type Failure, failureOf } from "../failure.js";
import { inThreads, type Take } from "./pool.js";

type Outcome = Omit<StrippedFile, "error"> | { file: string; error: Failure };

const outcomeOf = ({ error, ...result }: StrippedFile): Outcome =>
  error ? { file: result.file, error: failureOf(error) } : result;

/** Null for a file that is left to the main thread, which alone can remove a long write's temporary file at Ctrl-C. */
export async function stripEach(
  { jobs, options }: { jobs: StripJob[]; options: StripFilesOptions },
  take: Take,
): Promise<[number, Outcome | null][]> {
  const [stripper, pacer] = [new Stripper(options), new Pacer()];
  const results: [number, StrippedFile | null][] = [];
  for (let at = take(); at !== undefined; at = take()) {
    results.push([at, stripper.stripIfSmall(jobs[at])]);
    await pacer.breathe();
  }
  stripper.finish();
  return results.map(([at, result]) => [at, result && outcomeOf(result)]);
}

/** Ctrl-C waits for the threads, so that none dies between writing a file and renaming it. */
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

export async function stripInThreads(
  jobs: StripJob[],
  options: StripFilesOptions,
  threads?: number,
): Promise<Outcome[]> {
  // First, so that a store which cannot be written is reported from this thread.
  const stripper = new Stripper(options);
  const small = await deferringSignals((signal) =>
    inThreads({ kind: "strip", task: { jobs, options }, count: jobs.length }, stripEach, threads, signal),
  );
  const outcomes: Outcome[] = [];
  for (const [at, outcome] of small.entries()) outcomes.push(outcome ?? outcomeOf(await stripper.stripLarge(jobs[at])));
  return outcomes;
}
