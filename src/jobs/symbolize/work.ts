// Choosing a shader may wait for a file or a server. As a generator, the same code also serves a caller that never waits.

/** It yields each promise that it waits for. */
export type Work<T> = Generator<Promise<unknown>, T, unknown>;

export function* wait<T>(value: T | Promise<T>): Work<T> {
  return (typeof Object(value).then === "function" ? yield value as Promise<T> : value) as T;
}

export async function finish<T>(work: Work<T>): Promise<T> {
  for (let step = work.next(); ; ) {
    if (step.done) return step.value;
    step = await step.value.then(
      (value) => work.next(value),
      (error) => work.throw(error),
    );
  }
}

/** For work whose shaders are all open. */
export const finishNow = <T>(work: Work<T>): T => work.next().value as T;
