import { cached } from "../base/collections.js";
import { type EngineName, type Kernel, startKernel } from "./kernel.js";
import { SOURCE } from "./search.generated.js";
import { LONGEST_NEEDLE, MATCHES_AT, NEEDLE_AT, SEARCH_BYTES, WINDOW_AT } from "./search-protocol.js";

type Search = Kernel<{ search(words: number, length: number): number }>;

const kernels = new Map<EngineName, Search>();

/** The positions, among a window's instructions, of those that hold any of `needles`. Only a long needle's start counts. */
export function searchWindow(engine: EngineName, window: Uint32Array, needles: Uint8Array[]): number[] {
  const { exports, bytes, words } = cached(kernels, engine, (): Search => startKernel(SOURCE, engine, SEARCH_BYTES));
  words.set(window, WINDOW_AT / 4);
  const found: number[] = [];
  for (const needle of needles) {
    bytes.set(needle.length > LONGEST_NEEDLE ? needle.subarray(0, LONGEST_NEEDLE) : needle, NEEDLE_AT);
    const count = exports.search(window.length, Math.min(needle.length, LONGEST_NEEDLE));
    for (let at = 0; at < count; at++) found.push(words[MATCHES_AT / 4 + at]);
  }
  return found;
}
