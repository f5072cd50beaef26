/** The bytes in chunks whose sizes cycle through `sizes`, all in one buffer that is scribbled over after each. */
export function chunked(bytes: Uint8Array, ...sizes: number[]): AsyncIterable<Uint8Array> {
  // Offset by one, so that no chunk is aligned.
  const buffer = new Uint8Array(Math.min(Math.max(...sizes), bytes.length) + 1).subarray(1);
  let at = 0;
  let turn = 0;
  const next = async (): Promise<IteratorResult<Uint8Array>> => {
    buffer.fill(0xaa);
    if (at >= bytes.length) return { done: true, value: undefined };
    const chunk = buffer.subarray(0, Math.min(sizes[turn++ % sizes.length], bytes.length - at));
    for (let i = 0; i < chunk.length; i++) chunk[i] = bytes[at++];
    return { done: false, value: chunk };
  };
  return { [Symbol.asyncIterator]: () => ({ next }) };
}

/** A web stream that records what is taken from it. At `stallAt` it stops without ending. */
export function spiedStream(bytes: Uint8Array, size: number, stallAt = Infinity) {
  const spy = { pulled: 0, cancelled: false };
  const stream = new ReadableStream<Uint8Array>(
    {
      pull(controller) {
        if (spy.pulled >= stallAt) return new Promise(() => {});
        if (spy.pulled >= bytes.length) return controller.close();
        controller.enqueue(bytes.slice(spy.pulled, spy.pulled + size));
        spy.pulled += size;
      },
      cancel() {
        spy.cancelled = true;
      },
    },
    { highWaterMark: 0 },
  );
  return { stream, spy };
}

export const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

export function thrownBy(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}
