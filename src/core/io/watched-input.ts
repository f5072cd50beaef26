import { isSpirvError, messageOf, SpirvError } from "../base/errors.js";
import type { Input } from "./input.js";
import { nextTask, type Pacer } from "./pacing.js";

export interface WatchedInput extends Input {
  finish(): void;
}

type OnProgress = (progress: { bytesRead: number; totalBytes: number | null }) => void;

/** Adds progress and abort to an input, and turns its failures into errors that keep their cause. */
export function watched(input: Input, pacer: Pacer, onProgress?: OnProgress): WatchedInput {
  const seekable = input.size !== Infinity;
  let totalBytes = input.expectedSize;
  let bytesRead = 0;
  const advance = (bytes: number): void => {
    bytesRead = Math.min(bytesRead + bytes, input.size);
    if (totalBytes !== null && bytesRead > totalBytes) totalBytes = null;
    pacer.watch(onProgress?.({ bytesRead, totalBytes }));
  };
  return {
    ...input,
    used: input.whole && advance,
    finish: () => seekable && advance(input.size),
    async read(offset, length, ahead) {
      let bytes: Uint8Array | null;
      try {
        bytes = await pacer.abortable(input.read(offset, length, ahead));
      } catch (cause) {
        pacer.signal?.throwIfAborted();
        if (isSpirvError(cause)) throw cause;
        throw new SpirvError("source-failed", `the source failed: ${messageOf(cause)}`, seekable ? offset : bytesRead, {
          cause,
        });
      }
      if (bytes?.length) advance(bytes.length);
      return bytes;
    },
  };
}

/** Closes an input. A source that is stalled, or fails to close, does not hold up or replace the result. */
export async function release(input: Input, reason?: unknown): Promise<void> {
  try {
    const closing = input.close(reason);
    if (closing) await Promise.race([closing, nextTask()]);
  } catch {}
}
