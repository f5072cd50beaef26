import { cached, NO_BYTES } from "../base/collections.js";
import { SOURCE } from "./digest.generated.js";
import { BLAKE_IV_AT, BLAKE_ORDER_AT, BLAKE_STACK_AT, DIGEST_KERNEL_BYTES, FOSSILIZE_AT } from "./digest-protocol.js";
import { type EngineName, type Kernel, startKernel } from "./kernel.js";
import { WINDOW_AT } from "./kernel-protocol.js";

type DigestKernel = Kernel<{
  blake3(bytes: number, firstChunk: number, depth: number, isLast: number): number;
  fossilize(words: number): void;
}>;

const IV = [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
const PERMUTATION = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
const FNV_START = [0x84222325, 0xcbf29ce4];
const CHUNK_BYTES = 1024;
const WINDOW_BYTES = 64 * CHUNK_BYTES;

const kernels = new Map<EngineName, DigestKernel>();

function start(engine: EngineName): DigestKernel {
  const kernel: DigestKernel = startKernel(SOURCE, engine, DIGEST_KERNEL_BYTES);
  kernel.words.set(IV, BLAKE_IV_AT / 4);
  let order = PERMUTATION.map((_, word) => 4 * word);
  for (let round = 0; round < 7; round++, order = PERMUTATION.map((word) => order[word]))
    kernel.bytes.set(order, BLAKE_ORDER_AT + 16 * round);
  return kernel;
}

/** BLAKE3 and Fossilize's hash of one or more whole words, given in pieces of any size. See assembly/digest.ts. */
export class DriverHashes {
  private readonly kernel: DigestKernel;
  /** One kernel serves every hash, so each keeps its own state. */
  private state: ArrayLike<number> = FNV_START;
  private depth = 0;
  private chunks = 0;
  /** The last chunk is hashed differently, so one is held back. */
  private held = NO_BYTES;

  constructor(engine: EngineName) {
    this.kernel = cached(kernels, engine, start);
  }

  update(piece: Uint8Array): void {
    for (let at = 0; at < piece.length; at += WINDOW_BYTES) {
      const length = this.load(piece.subarray(at, at + WINDOW_BYTES));
      const whole = (length - 1) & -CHUNK_BYTES;
      this.absorb(whole, whole / 4, 0);
      this.held = this.kernel.bytes.slice(WINDOW_AT + whole, WINDOW_AT + length);
      this.state = this.kernel.words.slice(FOSSILIZE_AT / 4, BLAKE_STACK_AT / 4 + 8 * this.depth);
    }
  }

  /** Each in the order that its digits are printed. */
  digest(): { blake3: Uint8Array; fossilize: Uint8Array } {
    const { bytes } = this.kernel;
    const length = this.load(NO_BYTES);
    bytes.fill(0, WINDOW_AT + length, WINDOW_AT + length + 64);
    // Fossilize goes on to the flags that the module was created with, which are 0.
    this.absorb(length, length / 4 + 1, 1);
    return {
      blake3: bytes.slice(BLAKE_STACK_AT, BLAKE_STACK_AT + 32),
      fossilize: bytes.slice(FOSSILIZE_AT, FOSSILIZE_AT + 8).reverse(),
    };
  }

  private load(piece: Uint8Array): number {
    const { bytes, words } = this.kernel;
    words.set(this.state, FOSSILIZE_AT / 4);
    bytes.set(this.held, WINDOW_AT);
    bytes.set(piece, WINDOW_AT + this.held.length);
    return this.held.length + piece.length;
  }

  private absorb(bytes: number, words: number, isLast: number): void {
    this.depth = this.kernel.exports.blake3(bytes, this.chunks, this.depth, isLast);
    this.kernel.exports.fossilize(words);
    this.chunks += bytes / CHUNK_BYTES;
  }
}
