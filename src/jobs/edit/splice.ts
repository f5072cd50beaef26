// The words of a module, and the instructions to take out of them and put in. Every other word stays as it was.
import { HEADER_WORDS, lengthIn, SPIRV_MAGIC, swapWord, u32At } from "../../core/base/bytes.js";
import type { InstructionTable } from "../../core/code/table.js";
import { type Insertion, Passes } from "../../core/scan/passes.js";

/** Of several in front of one row, those of a lower `order` come first. */
export interface Addition extends Insertion {
  order: number;
}

export class Splice {
  readonly removed: Uint8Array;
  readonly additions: Addition[] = [];

  /** `bytes` are the module's, whole, since its index leaves out bulk constants. */
  constructor(
    readonly code: InstructionTable,
    private readonly bytes: Uint8Array,
  ) {
    this.removed = new Uint8Array(code.count);
  }

  /** The header's word. */
  get version(): number {
    return u32At(this.bytes, 0) === SPIRV_MAGIC ? u32At(this.bytes, 4) : swapWord(u32At(this.bytes, 4));
  }

  /** In the order that they will have. */
  get sortedAdditions(): Addition[] {
    return this.additions.sort((a, b) => a.row - b.row || a.order - b.order);
  }

  /** Into the kernel, with the removed rows marked. */
  load(): Passes {
    const passes = new Passes([this.bytes], this.code.engine);
    passes.removed.set(this.removed);
    return passes;
  }

  /** The edited module, in its own byte order. */
  build(bound: number): Uint8Array<ArrayBuffer> {
    return this.load().finish(this.sortedAdditions, false, bound).bytes;
  }

  /** For each instruction that is kept: its byte before, and its byte after. */
  offsets(): Map<number, number> {
    const { code, removed, sortedAdditions: additions } = this;
    const offsets = new Map<number, number>();
    for (let row = 0, added = 0, at = HEADER_WORDS; row < code.count; row++) {
      while (additions[added]?.row === row) at += additions[added++].words.length;
      if (removed[row]) continue;
      offsets.set(code.offsetOf(row), 4 * at);
      at += lengthIn(code.word(row, 0));
    }
    return offsets;
  }
}
