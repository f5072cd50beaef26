import { asBytes } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";

/** Bytes that are all in memory. */
export type Bytes = Uint8Array | Uint32Array | ArrayBuffer;

/** Anything that can be read by range, such as an open file or a server that takes `Range` requests. */
export interface RandomAccessSource {
  /** In bytes. */
  readonly size: number;
  /** Gives the bytes from `offset`; fewer than `length` is fine. */
  read(offset: number, length: number): Uint8Array | Promise<Uint8Array>;
}

/** A file's bytes, or something that is ready to give them. */
export type OpenedSource =
  Bytes | Blob | Response | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | RandomAccessSource;

/** Any source, reduced to what the driver needs. */
export interface Input {
  /** Infinity for a one-way stream. */
  size: number;
  /** For progress: the size, or what an HTTP header claims. */
  expectedSize: number | null;
  whole?: Uint8Array;
  /**
   * Null at the end. A stream ignores the arguments. The bytes are valid until the next call.
   * `ahead` is how much will be read in all from here on without a jump, if that is known.
   */
  read(offset: number, length: number, ahead?: number): Promise<Uint8Array | null>;
  /** Told of bytes of `whole` that were used, since those are never read. */
  used?(bytes: number): void;
  /** Cancels the source if it has not ended, and lets go of it. */
  close(reason?: unknown): unknown;
}

export function notASource(what: string): SpirvError {
  return new SpirvError("source-failed", `expected ${what}`);
}

function seekableInput(source: RandomAccessSource, whole?: Uint8Array): Input {
  const { size } = source;
  return {
    size,
    expectedSize: size,
    whole,
    async read(offset, length) {
      const bytes = offset < size ? asBytes(await source.read(offset, Math.min(length, size - offset))) : null;
      return bytes?.length ? bytes : null;
    },
    close() {},
  };
}

export function streamInput(next: () => Promise<{ done?: boolean; value?: unknown }>, close: Input["close"]): Input {
  return {
    size: Infinity,
    expectedSize: null,
    async read() {
      const { done, value } = await next();
      const bytes = done ? null : asBytes(value);
      if (!done && !bytes) throw new TypeError(`it gave a chunk of type ${typeof value}, not bytes`);
      return bytes;
    },
    close,
  };
}

const ignore = (): void => {};

function webStreamInput(stream: ReadableStream<Uint8Array>): Input {
  if (stream.locked) throw notASource("a stream that nothing else is reading");
  const reader = stream.getReader();
  return streamInput(
    () => reader.read(),
    (reason) => {
      // Not awaited: cancelling one branch of a tee settles only once the other is done.
      reader.cancel(reason).catch(ignore);
      reader.releaseLock();
    },
  );
}

function iterableInput(source: AsyncIterable<unknown> & { destroy?: () => void }): Input {
  const iterator = source[Symbol.asyncIterator]();
  return streamInput(
    async () => iterator.next(),
    () => {
      // A Node stream's iterator cannot return while a read is pending, but the stream can be destroyed.
      source.destroy?.();
      return iterator.return?.();
    },
  );
}

export function statusText(response: Response): string {
  return `the server answered HTTP ${response.status} ${response.statusText ?? ""}`.trim();
}

/** A compressed body's length says nothing of what it unpacks to. */
export function statedLength(headers: Headers): number | null {
  return headers.has("content-encoding") ? null : Number(headers.get("content-length")) || null;
}

function responseInput(response: Response): Input {
  if (!response.ok) {
    // node-fetch and its like give a Node stream.
    const body: (Partial<ReadableStream> & { destroy?: () => void }) | null = response.body;
    body?.cancel?.().catch(ignore);
    body?.destroy?.();
    throw new SpirvError("http-error", `${statusText(response)}, not a model`);
  }
  const input = openInput(response.body ?? new Uint8Array(0));
  input.expectedSize = statedLength(response.headers);
  return input;
}

/** Sources are told apart by shape, so that those of another realm or a polyfill work too. */
export function openInput(source: OpenedSource): Input {
  const whole = asBytes(source);
  if (whole) return seekableInput({ size: whole.length, read: (at, length) => whole.subarray(at, at + length) }, whole);
  if (typeof source === "object" && source !== null) {
    if ("getReader" in source) return webStreamInput(source);
    if (Symbol.asyncIterator in source) return iterableInput(source);
    if ("ok" in source) return responseInput(source);
    if ("arrayBuffer" in source) {
      const read = async (at: number, length: number): Promise<Uint8Array> =>
        new Uint8Array(await source.slice(at, at + length).arrayBuffer());
      return seekableInput({ size: source.size, read });
    }
    if ("read" in source && source.size >= 0) return seekableInput(source);
  }
  throw notASource("bytes, a Blob, an address, a Response or a stream");
}
