// Drives assembly/uses.ts.
import { type EngineName, type Kernel, startKernel } from "./kernel.js";
import { FATES_AT, Fate, STOP_ROWS_AT, STOP_WORD_AT, USES_AT, WINDOW_AT } from "./kernel-protocol.js";
import { type ShapeExports, Shapes } from "./shapes.js";
import { SOURCE } from "./uses.generated.js";

interface Exports extends ShapeExports {
  count(from: number, to: number, firstRow: number, bound: number): void;
}

/** Counts the uses of each id by instructions whose shapes it has been taught. It makes `strip` of an 8.5 MB shader 1.6 times as fast. */
export class UsesKernel {
  readonly shapes: Shapes;
  private readonly kernel: Kernel<Exports>;
  private bound = 0;

  constructor(engine: EngineName, mostIds: number) {
    this.kernel = startKernel(SOURCE, engine, USES_AT + 8 * mostIds);
    this.shapes = new Shapes(this.kernel);
  }

  restart(bound: number): void {
    this.bound = bound;
    this.kernel.bytes.fill(0, USES_AT, USES_AT + 8 * bound);
  }

  load(window: Uint32Array, fates: Uint8Array): void {
    this.kernel.words.set(window, WINDOW_AT / 4);
    this.kernel.bytes.set(fates, FATES_AT);
  }

  /** From a word and a row of the window, up to its end or to a shape that it does not know. Gives that word and row. */
  count(word: number, row: number, end: number): [word: number, row: number] {
    const { exports, words } = this.kernel;
    exports.count(word, end, row, this.bound);
    return [words[STOP_WORD_AT / 4], row + words[STOP_ROWS_AT / 4]];
  }

  /** Adds the counts of each row's id to `uses`, at `2 * row + fate`. */
  addUses(ids: Uint32Array, uses: Uint32Array): void {
    const { words } = this.kernel;
    for (let row = 0; row < ids.length; row++) {
      if (ids[row] === 0) continue;
      uses[2 * row + Fate.Kept] += words[USES_AT / 4 + 2 * ids[row] + Fate.Kept];
      uses[2 * row + Fate.Removed] += words[USES_AT / 4 + 2 * ids[row] + Fate.Removed];
    }
  }
}
