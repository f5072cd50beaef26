import { filesUnder, isFolder } from "../../node/walk.js";
import { type Flags, UsageError, wholeNumber } from "../arguments.js";
import { withProgress } from "../open.js";
import { shippedFile } from "../shipped-file.js";
import { type JobName, type Outcome, runJob } from "./jobs.js";

/** What every thread is given. They take files by counting up `next`. */
export interface Work {
  name: JobName;
  files: string[];
  flags: Flags;
  next: Int32Array;
}

/** A worker takes tens of milliseconds to start and more to warm up, so one is added only for this much work left. */
const WORTH_A_WORKER_MS = 400;
/** Long enough for the JIT to warm up, or the first files would make the rest look slow. */
const TRIAL_MS = 250;

export function expandPaths(paths: string[]): string[] {
  const files = paths.flatMap((path) => (isFolder(path) ? filesUnder(path) : [path]));
  if (files.length === 0) throw new UsageError(`there is no .spv, .vgf, .pte or .bpte file in ${paths.join(", ")}`);
  return files;
}

/** Takes files until none is left, or `stop` says so. */
export async function work(
  { name, files, flags, next }: Work,
  stop = (): boolean => false,
): Promise<[number, Outcome<JobName>][]> {
  const outcomes: [number, Outcome<JobName>][] = [];
  while (!stop()) {
    const at = Atomics.add(next, 0, 1);
    if (at >= files.length) break;
    outcomes.push([at, await runJob(name, files[at], flags)]);
  }
  return outcomes;
}

async function inWorker(shared: Work): ReturnType<typeof work> {
  const { Worker } = await import("node:worker_threads");
  return new Promise((resolve, reject) => {
    new Worker(shippedFile("cli-worker.cjs"), { workerData: shared }).once("message", resolve).once("error", reject);
  });
}

/** Runs a job on every file, and gives the outcomes in order. Threads are added only if the first files show that they will pay. */
export async function survey<Name extends JobName>(
  name: Name,
  files: string[],
  flags: Flags,
): Promise<Outcome<Name>[]> {
  let threads = wholeNumber(flags, "jobs", 1, 256);
  if (files.length === 1) return [await withProgress((onProgress) => runJob(name, files[0], flags, onProgress))];
  const shared: Work = { name, files, flags, next: new Int32Array(new SharedArrayBuffer(4)) };
  const start = performance.now();
  const first = threads ? [] : await work(shared, () => performance.now() - start > TRIAL_MS);
  const left = files.length - first.length;
  if (!threads && left > 1) {
    const { availableParallelism } = await import("node:os");
    const leftMs = ((performance.now() - start) / first.length) * left;
    threads = Math.min(availableParallelism(), 1 + Math.floor(leftMs / WORTH_A_WORKER_MS));
  }
  // Only the main thread has standard input.
  const workers = files.includes("-") ? 0 : Math.max(Math.min(threads ?? 1, left) - 1, 0);
  const rest = await Promise.all([...Array.from({ length: workers }, () => inWorker(shared)), work(shared)]);
  return [first, ...rest]
    .flat()
    .sort((a, b) => a[0] - b[0])
    .map(([, outcome]) => outcome as Outcome<Name>);
}
