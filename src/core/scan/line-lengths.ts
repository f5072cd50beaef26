// Drives assembly/lines.ts.
import { Column, cached, NO_WORDS } from "../base/collections.js";
import { type EngineName, type Kernel, startKernel } from "./kernel.js";
import { LAST_LENGTH_AT, LENGTHS_AT, LINES_BYTES, MAY_RENUMBER_AT, WINDOW_AT } from "./kernel-protocol.js";
import { SOURCE } from "./lines.generated.js";

type Lines = Kernel<{ measure(carried: number): number }>;

const kernels = new Map<EngineName, Lines>();

/** The lengths in bytes of a text's lines. In Wasm, it makes `check` of shaders that embed their includes 1.3 times as fast. */
export class LineLengths {
  /** Whether it may have a `#line`. It errs towards yes. */
  readonly mayRenumber: boolean;
  private readonly lengths = new Column(NO_WORDS);

  /** Each piece is the words of a literal string. */
  constructor(engine: EngineName, pieces: Uint32Array[]) {
    const { exports, words } = cached(kernels, engine, (): Lines => startKernel(SOURCE, engine, LINES_BYTES));
    words[MAY_RENUMBER_AT / 4] = 0;
    let carried = 0;
    for (const piece of pieces) {
      words.set(piece, WINDOW_AT / 4);
      words[WINDOW_AT / 4 + piece.length] = 0;
      const count = exports.measure(carried);
      this.lengths.append(words.subarray(LENGTHS_AT / 4, LENGTHS_AT / 4 + count), count + 1);
      carried = words[LAST_LENGTH_AT / 4] | 0;
    }
    this.lengths.push(Math.max(carried, 0));
    this.mayRenumber = words[MAY_RENUMBER_AT / 4] === 1;
  }

  /** What follows the last line end counts as a line here, even if it is empty. */
  of(line: number): number | undefined {
    return line <= this.lengths.length ? this.lengths.data[line - 1] : undefined;
  }

  get count(): number {
    const { length } = this.lengths;
    return length - (this.of(length) === 0 ? 1 : 0);
  }
}
