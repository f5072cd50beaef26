import { NO_WORDS } from "../base/collections.js";
import type { InstructionTable } from "../code/table.js";

const NEAR_ROWS = 16;
const STRETCH_WORDS = 65536;

/** Reads rows' words in place. That is cheapest where each row comes shortly after the last. */
export class WordCursor {
  words: Uint32Array = NO_WORDS;
  private row = -1;
  private at = 0;

  constructor(private readonly code: InstructionTable) {}

  /** Where a row starts in `words`. Of a long constant, only what `code.words` has may be read. */
  seek(row: number): number {
    const { code, words } = this;
    const isNear = row >= this.row && row <= this.row + NEAR_ROWS;
    let { at } = this;
    if (isNear) for (let next = this.row; next < row && at < words.length; next++) at += words[at] >>> 16;
    if (!isNear || at >= words.length) {
      this.words = isNear ? code.stretch(row, STRETCH_WORDS) : NO_WORDS;
      if (this.words.length === 0) this.words = code.words(row);
      at = 0;
    }
    this.row = row;
    this.at = at;
    return at;
  }
}
