import { SpirvError } from "../base/errors.js";
import { type Limits, limitExceeded } from "../base/limits.js";
import { gzipError } from "./gzip.js";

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
