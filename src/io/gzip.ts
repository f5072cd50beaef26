import { concat } from "../base/bytes.js";
import { NO_BYTES } from "../base/collections.js";
import { messageOf, SpirvError } from "../base/errors.js";
import { type Limits, limitExceeded } from "../base/limits.js";
import { type Input, streamInput } from "./input.js";

/** Deflate expands at most about a thousandfold, so this bounds what one write can queue. */
const SLICE = 16384;

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

function gzipError(cause: unknown, offset: number, inputEnded: boolean): SpirvError {
  // zlib says which it was; a browser only shows it by failing at the end of the input.
  const { code } = ((cause as Error).cause ?? cause) as { code?: unknown };
  return (typeof code === "string" ? code === "Z_BUF_ERROR" : inputEnded)
    ? new SpirvError("truncated", "the gzip data is cut short", offset, { cause })
    : new SpirvError("bad-gzip", `the gzip data is damaged: ${messageOf(cause)}`, offset, { cause });
}

async function* inflate(compressed: Input, received: Uint8Array[], limits: Limits): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  const reader = readable.getReader();
  const output: Uint8Array[] = [];
  let produced = 0;
  let inputEnded = false;
  let failure: SpirvError | undefined;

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

  try {
    let offset = 0;
    for (let chunk: Uint8Array | null = concat(received); chunk; chunk = await compressed.read(offset, 16 * SLICE)) {
      if (chunk.length === 0) yield NO_BYTES;
      for (let at = 0; at < chunk.length && !failure; at += SLICE) {
        await writer.write(chunk.slice(at, at + SLICE)).catch(() => drained);
        yield* output.length > 0 ? output.splice(0) : [NO_BYTES];
      }
      if (failure) break;
      offset += chunk.length;
    }
    inputEnded = true;
    writer.close().catch(() => {});
    await drained;
    yield* output;
    if (failure) throw failure;
  } finally {
    reader.cancel().catch(() => {});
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

/** Browsers have no synchronous decompressor. With `partial`, a cut-short file gives what it holds. */
export function gunzipSync(bytes: Uint8Array, limits: Limits, partial: boolean): { bytes: Uint8Array; cut: boolean } {
  const zlib = globalThis.process?.getBuiltinModule?.("zlib");
  if (!zlib) throw new SpirvError("bad-gzip", "the input is gzipped, which here takes decode, not decodeSync", 0);
  const tighter = limits.decompressedBytes < limits.retainedBytes ? "decompressedBytes" : "retainedBytes";
  const maxOutputLength = Math.max(Math.min(limits[tighter], 2 ** 32 - 1), 1);
  for (let cut = false; ; cut = true) {
    try {
      const finishFlush = cut ? zlib.constants.Z_SYNC_FLUSH : undefined;
      return { bytes: zlib.gunzipSync(bytes, { maxOutputLength, finishFlush }), cut };
    } catch (cause) {
      if (cause instanceof RangeError) throw limitExceeded(limits, tighter, maxOutputLength);
      const error = gzipError(cause, 0, true);
      if (cut || !partial || error.code !== "truncated") throw error;
    }
  }
}
