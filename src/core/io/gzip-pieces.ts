import { NO_BYTES } from "../base/collections.js";
import type { Input } from "./input.js";

/** Deflate expands at most about a thousandfold, so this bounds what one write can queue. */
const SLICE = 16384;
/** An empty member ends in this many zeros, and no other in more. */
const MOST_FINAL_ZEROS = 10;

/** The first place after the start where a member's header may start; else the end. */
function nextHeader(bytes: Uint8Array): number {
  for (let at = bytes.indexOf(0x1f, 1); at >= 0; at = bytes.indexOf(0x1f, at + 1))
    if ((bytes[at + 1] ?? 0x8b) === 0x8b && (bytes[at + 2] ?? 8) === 8) return at;
  return bytes.length;
}

function* zeros(count: number): Generator<Uint8Array<ArrayBuffer>> {
  for (; count > 0; count -= SLICE) yield new Uint8Array(Math.min(count, SLICE));
}

/**
 * Copies of gzip data, cut so that no piece runs on from a member into the next, or into zero padding.
 * A browser's DecompressionStream fails on anything after the first member, and does not say where that ended.
 * Zeros are held back until they prove not to be padding. Each read gives a piece, if only an empty one.
 */
export async function* gzipPieces(first: Uint8Array, rest: Input): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  let offset = 0;
  let held = 0;
  for (let chunk: Uint8Array | null = first; chunk; chunk = await rest.read(offset, 16 * SLICE)) {
    let end = chunk.length;
    while (chunk[end - 1] === 0) end--;
    if (end === 0) yield NO_BYTES.slice();
    else {
      yield* zeros(held);
      held = 0;
    }
    for (let at = 0; at < end; ) {
      const length = nextHeader(chunk.subarray(at, Math.min(at + SLICE, end)));
      yield chunk.slice(at, at + length);
      at += length;
    }
    held += chunk.length - end;
    offset += chunk.length;
  }
  for (let count = 0; held > 0 && count <= MOST_FINAL_ZEROS; count++, held--) yield new Uint8Array(1);
  yield* zeros(held);
}
