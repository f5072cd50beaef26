import { concat, u32At } from "../base/bytes.js";
import { NO_BYTES } from "../base/collections.js";
import { messageOf, SpirvError } from "../base/errors.js";
import { type Limits, limitExceeded } from "../base/limits.js";
import { gzipPieces } from "./gzip-pieces.js";
import { type Input, streamInput } from "./input.js";
import { nextTask } from "./pacing.js";

interface Decompression {
  reader: ReadableStreamDefaultReader<Uint8Array>;
  writer: WritableStreamDefaultWriter<Uint8Array<ArrayBuffer>>;
  drained: Promise<void>;
  /** How much had been produced before it. */
  start: number;
}

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

export function gzipError(cause: unknown, offset: number, inputEnded: boolean): SpirvError {
  // zlib says which it was; a browser only shows it by failing at the end of the input.
  const { code } = ((cause as Error).cause ?? cause) as { code?: unknown };
  return (typeof code === "string" ? code === "Z_BUF_ERROR" : inputEnded)
    ? new SpirvError("truncated", "the gzip data is cut short", offset, { cause })
    : new SpirvError("bad-gzip", `the gzip data is damaged: ${messageOf(cause)}`, offset, { cause });
}

/** zlib, where there is one, reads on through members and padding. A DecompressionStream fails at the first member's end. */
function createDecompressor(): ReadableWritablePair<Uint8Array, Uint8Array<ArrayBuffer>> {
  const zlib = globalThis.process?.getBuiltinModule?.("zlib");
  if (!zlib) return new DecompressionStream("gzip");
  return process.getBuiltinModule("stream").Duplex.toWeb(zlib.createGunzip()) as ReadableWritablePair;
}

async function* inflate(compressed: Input, received: Uint8Array[], limits: Limits): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  let produced = 0;
  let inputEnded = false;
  let failure: SpirvError | undefined;

  const open = (): Decompression => {
    const { readable, writable } = createDecompressor();
    const reader = readable.getReader();
    // Read eagerly: a stream that fails throws away what it has queued, and `partial` wants that.
    const drained = (async (): Promise<void> => {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        produced += next.value.length;
        if (produced > limits.decompressedBytes) {
          failure = limitExceeded(limits, "decompressedBytes", limits.decompressedBytes);
          return reader.cancel();
        }
        output.push(next.value);
      }
    })().catch((cause) => {
      failure ??= gzipError(cause, produced, inputEnded);
    });
    return { reader, writer: writable.getWriter(), drained, start: produced };
  };
  let current = open();
  const write = (piece: Uint8Array<ArrayBuffer>): Promise<unknown> =>
    current.writer.write(piece).catch(() => current.drained);

  try {
    let lastWord = NO_BYTES;
    for await (const piece of gzipPieces(concat(received), compressed)) {
      // If another member starts here, the write fails, and workerd then drops the output that has not been read yet.
      if (isGzip(piece)) await nextTask();
      if (piece.length > 0) await write(piece);
      // A member's last word is its length, so this was no damage but the end of one.
      if (failure?.code === "bad-gzip" && u32At(lastWord, 0) === (produced - current.start) >>> 0) {
        failure = undefined;
        if (piece[0] === 0) return yield* output;
        current = open();
        await write(piece);
      }
      if (failure) break;
      lastWord = concat([lastWord, piece.subarray(-4)]).subarray(-4);
      yield* output.length > 0 ? output.splice(0) : [NO_BYTES];
    }
    inputEnded = true;
    current.writer.close().catch(() => {});
    await current.drained;
    yield* output;
    if (failure) throw failure;
  } finally {
    current.reader.cancel().catch(() => {});
  }
}

/** `received` is what has already been taken from a stream. The caller still closes `compressed`. */
export function gunzip(compressed: Input, received: Uint8Array[], limits: Limits): Input {
  const chunks = inflate(compressed, received, limits);
  return streamInput(
    () => chunks.next(),
    () => chunks.return(undefined),
  );
}
