import { concat } from "../base/bytes.js";
import { Column, NO_WORDS } from "../base/collections.js";

const [TAB, LINE_FEED, CARRIAGE_RETURN, SPACE, HASH] = [9, 10, 13, 32, 35];

/** Whether a word may hold a line end or a `#`. */
function isWorthALook(word: number): boolean {
  const hashes = word ^ 0x23232323;
  return ((((word - 0x0e0e0e0e) & ~word) | ((hashes - 0x01010101) & ~hashes)) & 0x80808080) !== 0;
}

/** The lengths in bytes of a text's lines, for much less than decoding and splitting it. */
export class LineLengths {
  /** Whether it may have a `#line`. It errs towards yes. */
  mayRenumber = false;
  private readonly lengths = new Column(NO_WORDS);

  constructor(pieces: Uint8Array[]) {
    const text = concat(pieces);
    const words = new Int32Array(text.buffer, 0, text.length >> 2);
    let start = 0;
    for (let word = 0; word <= words.length; word++) {
      if (word < words.length && !isWorthALook(words[word])) continue;
      for (let at = 4 * word; at < 4 * word + 4 && at < text.length; at++) {
        if (text[at] === HASH) this.noteDirective(text, at + 1);
        if (text[at] !== LINE_FEED && text[at] !== CARRIAGE_RETURN) continue;
        if (at === 0 || text[at] !== LINE_FEED || text[at - 1] !== CARRIAGE_RETURN) this.lengths.push(at - start);
        start = at + 1;
      }
    }
    this.lengths.push(text.length - start);
  }

  /** What follows the last line end counts as a line here, even if it is empty. */
  of(line: number): number | undefined {
    return line <= this.lengths.length ? this.lengths.data[line - 1] : undefined;
  }

  get count(): number {
    const { length } = this.lengths;
    return length - (this.of(length) === 0 ? 1 : 0);
  }

  private noteDirective(text: Uint8Array, at: number): void {
    while (text[at] === SPACE || text[at] === TAB) at++;
    this.mayRenumber ||= /[l\d]/.test(String.fromCharCode(text[at]));
  }
}
