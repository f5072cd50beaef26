const LONGEST_TURN_MS = 8;

/** Resolves after the event loop has had a turn. Browsers throttle timers, so they get a message instead. In workerd, a message gives no turn. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") setImmediate(resolve);
    else if (!globalThis.location) setTimeout(resolve);
    else {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = (): void => {
        port1.close();
        resolve();
      };
      port2.postMessage(0);
    }
  });
}

/** Keeps a long decode from starving the event loop, and lets a signal end any wait. */
export class Pacer {
  private turnStart = Date.now();

  private failure?: { reason: unknown };

  constructor(readonly signal?: AbortSignal) {}

  /** Takes what a callback returned. It is not awaited, but if it rejects, the work ends at its next step. */
  watch(result: unknown): void {
    if (result === undefined) return;
    Promise.resolve(result).catch((reason) => {
      this.failure ??= { reason };
    });
  }

  throwIfStopped(): void {
    this.signal?.throwIfAborted();
    if (this.failure) throw this.failure.reason;
  }

  /** A promise to await if this turn has been long; else nothing, to spare an await for each chunk. */
  breathe(): Promise<void> | undefined {
    this.throwIfStopped();
    if (Date.now() - this.turnStart < LONGEST_TURN_MS) return undefined;
    return nextTask().then(() => {
      this.turnStart = Date.now();
      this.signal?.throwIfAborted();
    });
  }

  /** Unlike `Promise.race` against a lasting promise, this leaves nothing behind for each chunk. */
  abortable<T>(pending: Promise<T>): Promise<T> {
    const { signal } = this;
    if (!signal) return pending;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener("abort", abort);
      pending.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    });
  }
}
