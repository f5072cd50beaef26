// Standard input as a running program writes it: lines, silences, and an end that may be a signal.
import { SIGNALS } from "../node/temporary-files.js";
import { type Line, LineCutter, stdinChunks } from "./stdin-lines.js";

/** How long a line waits for the rest of its message, and a prompt for its line end. */
const PATIENCE_MS = 100;
/** After Ctrl-C the program may still print its last words. */
const GRACE_MS = 300;

/** `pending` is there when the input has fallen silent or has ended, and is what has come of the next line. */
export interface Turn {
  lines: Line[];
  pending?: Buffer;
  isLast?: true;
}

function orAfter<T>(milliseconds: number, promise: Promise<T>): Promise<T | "silence"> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, milliseconds, "silence");
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** A signal ends the input, and takes effect once the caller has dealt with the last turn. */
export async function* liveLog(): AsyncGenerator<Turn> {
  const [chunks, cutter] = [stdinChunks(), new LineCutter(false)];
  let signal: NodeJS.Signals | undefined;
  let isStopped = false;
  let wake = (): void => {};
  const onSignal = (name: NodeJS.Signals): void => {
    signal = name;
    setTimeout(() => {
      isStopped = true;
      wake();
    }, GRACE_MS).unref();
  };
  for (const name of SIGNALS) process.once(name, onSignal);
  try {
    while (!isStopped) {
      const next = new Promise<IteratorResult<Buffer>>((resolve, reject) => {
        wake = (): void => resolve({ done: true, value: undefined });
        chunks.next().then(resolve, reject);
      });
      if ((await orAfter(PATIENCE_MS, next)) === "silence") yield { lines: [], pending: cutter.pending };
      const { done, value } = await next;
      if (done) break;
      yield { lines: cutter.add(value) };
    }
    yield { lines: cutter.end() };
    yield { lines: [], pending: cutter.pending, isLast: true };
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
  }
  if (signal) process.kill(process.pid, signal);
}
