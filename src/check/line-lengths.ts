import { bytesOf } from "../base/bytes.js";
import { Column, NO_WORDS } from "../base/collections.js";

const [TAB, LINE_FEED, CARRIAGE_RETURN, SPACE, HASH] = [9, 10, 13, 32, 35];

/** Whether a word may hold a NUL, a line end or a `#`. */
function isWorthALook(word: number): boolean {
  const hashes = word ^ 0x23232323;
  return ((((word - 0x0e0e0e0e) & ~word) | ((hashes - 0x01010101) & ~hashes)) & 0x80808080) !== 0;
}

/** Of what follows a `#`. At the end of a piece, it cannot tell. */
function mayBeLineDirective(text: Uint8Array, at: number): boolean {
  while (text[at] === SPACE || text[at] === TAB) at++;
  return /[l\d\0]/.test(String.fromCharCode(text[at]));
}

/** The lengths in bytes of a text's lines, for much less than decoding and splitting it. */
export class LineLengths {
  /** Whether it may have a `#line`. It errs towards yes. */
  mayRenumber = false;
  private readonly lengths = new Column(NO_WORDS);

  /** Of the line so far. -1 just after a CR, so that an LF there ends no other. */
  private length = 0;

  /** Each piece is the words of a literal string. */
  constructor(pieces: Uint32Array[]) {
    for (const piece of pieces) this.add(piece);
    this.endLine();
  }

  /** What follows the last line end counts as a line here, even if it is empty. */
  of(line: number): number | undefined {
    return line <= this.lengths.length ? this.lengths.data[line - 1] : undefined;
  }

  get count(): number {
    const { length } = this.lengths;
    return length - (this.of(length) === 0 ? 1 : 0);
  }

  private add(words: Uint32Array): void {
    const text = bytesOf(words);
    for (let word = 0; word < words.length; word++) {
      const from = word;
      while (word < words.length && !isWorthALook(words[word])) word++;
      if (word > from) this.length = Math.max(this.length, 0) + 4 * (word - from);
      for (let at = 4 * word; at < 4 * word + 4; at++) {
        const byte = text[at];
        if (!byte) return;
        if (byte === HASH) this.mayRenumber ||= mayBeLineDirective(text, at + 1);
        if (byte === CARRIAGE_RETURN || (byte === LINE_FEED && this.length >= 0)) this.endLine();
        this.length = byte === CARRIAGE_RETURN ? -1 : byte === LINE_FEED ? 0 : Math.max(this.length, 0) + 1;
      }
    }
  }

  private endLine(): void {
    this.lengths.push(Math.max(this.length, 0));
  }
}
