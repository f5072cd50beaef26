import { cached } from "../base/collections.js";
import { SOURCE } from "./hash.generated.js";
import { type EngineName, type Kernel, startKernel } from "./kernel.js";
import { HASH_KERNEL_BYTES, HASHES_AT, WINDOW_AT, WINDOW_WORDS } from "./kernel-protocol.js";

type HashKernel = Kernel<{
  hashText(from: number, to: number, multiplier: number): number;
  hashStrings(words: number, multiplier: number): number;
}>;

/** More than any instruction holds, so only made-up texts are cut. */
const LONGEST_TEXT = 4 * 65535;

const kernels = new Map<EngineName, HashKernel>();

/** Hashes texts, which gives their `Syntax` too. See assembly/hash.ts. */
export class TextHasher {
  private readonly kernel: HashKernel;
  private readonly encoder = new TextEncoder();
  private readonly window: Uint8Array;
  /** Random, so that no file can aim at collisions. */
  private readonly multiplier = (Math.random() * 2 ** 32) | 1;

  constructor(engine: EngineName) {
    this.kernel = cached(kernels, engine, (): HashKernel => startKernel(SOURCE, engine, HASH_KERNEL_BYTES));
    this.window = this.kernel.bytes.subarray(WINDOW_AT, WINDOW_AT + LONGEST_TEXT);
  }

  ofText(text: string): number {
    const { bytes, exports } = this.kernel;
    const end = WINDOW_AT + this.encoder.encodeInto(text, this.window).written;
    bytes[end] = 0;
    return exports.hashText(WINDOW_AT, end + 1, this.multiplier);
  }

  /** By row, up to `end`: the hash of each OpString. */
  ofRows(code: { stretch(row: number, mostWords: number): Uint32Array }, end: number): Int32Array {
    const { words, exports } = this.kernel;
    const hashes = new Int32Array(end);
    for (let row = 0; row < end; ) {
      const window = code.stretch(row, WINDOW_WORDS);
      words.set(window, WINDOW_AT / 4);
      const rows = Math.min(exports.hashStrings(window.length, this.multiplier), end - row);
      hashes.set(words.subarray(HASHES_AT / 4, HASHES_AT / 4 + rows), row);
      // A window is empty at a constant whose members were dropped.
      row += rows || 1;
    }
    return hashes;
  }
}
