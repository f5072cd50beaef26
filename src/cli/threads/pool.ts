// Shares many files among threads, which take them by counting up one number.

import { setImmediate } from "node:timers/promises";
import { withStatusLine } from "../progress.js";
import { shippedFile } from "../shipped-file.js";

/** Gives the position of the next file to do; undefined when it is time to stop. */
export type Take = () => number | undefined;

/** Does files until `take` gives no more. Both `task` and the outcomes are plain data, so that they can be posted. */
export type Work<Task, Outcome> = (task: Task, take: Take) => Promise<[at: number, Outcome][]>;

/** What every thread is given. */
export interface Shared<Task> {
  /** Which work a worker is to do. */
  kind: "survey" | "strip";
  task: Task;
  count: number;
  next: Int32Array;
}

/** A worker compiles all the code again, on a core that the others need, so one is added only for this much work left. */
const WORTH_A_WORKER_MS = 1200;
/** Until the JIT has warmed up, files would make the rest look several times as slow as they are. */
const WARM_UP_MS = 250;
const TRIAL_MS = 400;

export function taker({ count, next }: Shared<unknown>, until = Infinity, show?: (text: string) => void): Take {
  return () => {
    const at = performance.now() < until ? Atomics.add(next, 0, 1) : count;
    if (at < count) show?.(`file ${at + 1} of ${count}`);
    return at < count ? at : undefined;
  };
}

async function inWorker<Outcome>(shared: Shared<unknown>): Promise<[number, Outcome][]> {
  const { Worker } = await import("node:worker_threads");
  return new Promise((resolve, reject) => {
    new Worker(shippedFile("cli-worker.cjs"), { workerData: shared }).once("message", resolve).once("error", reject);
  });
}

/** Does the first files on this thread, and says how long each of the later ones took. */
async function trial<Task, Outcome>(
  shared: Shared<Task>,
  work: Work<Task, Outcome>,
): Promise<{ first: [number, Outcome][]; fileMs: number }> {
  const start = performance.now();
  const take = taker(shared, start + TRIAL_MS);
  let timed = { from: 0, since: start };
  const first = await work(shared.task, () => {
    const [at, now] = [take(), performance.now()];
    if (at !== undefined && now < start + WARM_UP_MS) timed = { from: at, since: now };
    return at;
  });
  return { first, fileMs: (performance.now() - timed.since) / (first.length - timed.from) };
}

/**
 * Gives the outcomes in order. Unless `threads` says how many, some are added only if the first files show that they will pay.
 * After an abort, each thread finishes what it has taken, and the rest have no outcome.
 */
export async function inThreads<Task, Outcome>(
  job: Omit<Shared<Task>, "next">,
  work: Work<Task, Outcome>,
  threads: number | undefined,
  signal?: AbortSignal,
): Promise<Outcome[]> {
  const shared = { ...job, next: new Int32Array(new SharedArrayBuffer(4)) };
  signal?.addEventListener("abort", () => Atomics.store(shared.next, 0, job.count));
  const { first, fileMs } = threads ? { first: [], fileMs: 0 } : await trial(shared, work);
  const left = job.count - first.length;
  if (!threads && left > 1) {
    const { availableParallelism } = await import("node:os");
    threads = Math.min(availableParallelism(), 1 + Math.floor((fileMs * left) / WORTH_A_WORKER_MS));
  }
  if (left === 0) return first.map(([, outcome]) => outcome);
  const workers = Array.from({ length: Math.min(threads ?? 1, left) - 1 }, () => inWorker<Outcome>(shared));
  // Workers start while this thread waits.
  const own = setImmediate().then(() => withStatusLine((show) => work(job.task, taker(shared, Infinity, show))));
  const rest = await Promise.all([...workers, own]);
  return [first, ...rest]
    .flat()
    .sort((a, b) => a[0] - b[0])
    .map(([, outcome]) => outcome);
}
