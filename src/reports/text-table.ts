import { Column, cached } from "../base/collections.js";
import type { InstructionTable } from "../index.js";
import { PairTable } from "./pair-table.js";

/** Work on a text longer than this is worth remembering, since many operators may share it. */
export const LONG_TEXT = 256;

const FIRST_WORD = 2;
const SEMICOLONS = 0x3b3b3b3b;
const BRACES = 0x7b7b7b7b;
/** In `origins`. The bits above it are 1 + the module's position in `modules`, or 0 for a string. */
const PLAIN = 1;

const hasZeroByte = (word: number): boolean => ((word - 0x01010101) & ~word & 0x80808080) !== 0;

/** A word of a string, with whatever follows its NUL cleared. */
function upToNul(word: number): number {
  return !(word & 0xff) ? 0 : !(word & 0xff00) ? word & 0xff : !(word & 0xff0000) ? word & 0xffff : word | 0;
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x85ebca6b);
  return product ^ (product >>> 15);
}

function sameString(code: InstructionTable, row: number, other: InstructionTable, otherRow: number): boolean {
  for (let at = FIRST_WORD; ; at++) {
    const word = upToNul(code.word(row, at));
    if (word !== upToNul(other.word(otherRow, at))) return false;
    if (word >>> 24 === 0) return true;
  }
}

/** Numbers each distinct text from 0. An ASCII OpString is hashed and compared where it lies, and never decoded. */
export class TextTable {
  /** A text's hash, and how many others had that hash before it. */
  private readonly numbers: PairTable;
  private readonly origins = new Column(new Uint8Array(0));
  /** A row of the text's module, or a position in `strings`. */
  private readonly places = new Column(new Uint32Array(0));
  private readonly strings: string[] = [];
  private readonly longTexts = new Map<number, string>();
  private readonly seed = (Math.random() * 2 ** 32) | 0;

  constructor(
    private readonly modules: InstructionTable[],
    expected = 0,
  ) {
    this.numbers = new PairTable(expected);
  }

  get count(): number {
    return this.numbers.count;
  }

  /** The number of the OpString at a row of one of the modules. */
  addRow(code: InstructionTable, row: number): number {
    let hash = this.seed;
    let isPlain = (code.word(row, FIRST_WORD) & 0xff) !== 0;
    for (let at = FIRST_WORD; ; at++) {
      const word = upToNul(code.word(row, at));
      if (word & 0x80808080) return this.add(code.literalString(row, FIRST_WORD));
      if (hasZeroByte(word ^ SEMICOLONS) || hasZeroByte(word ^ BRACES)) isPlain = false;
      hash = mix(hash, word);
      if (word >>> 24 === 0) break;
    }
    for (let rivals = 0; ; rivals++) {
      const number = this.numbers.add(hash, rivals);
      if (number === this.places.length) {
        this.origins.push(((this.modules.indexOf(code) + 1) << 1) | (isPlain ? PLAIN : 0));
        this.places.push(row);
        return number;
      }
      const other = this.moduleOf(number);
      const place = this.places.data[number];
      if (other ? sameString(code, row, other, place) : this.strings[place] === code.literalString(row, FIRST_WORD))
        return number;
    }
  }

  add(text: string): number {
    const hash = this.hashOf(text);
    for (let rivals = 0; ; rivals++) {
      const number = this.numbers.add(hash, rivals);
      if (number === this.places.length) {
        this.origins.push(/^[^;{]+$/.test(text) ? PLAIN : 0);
        this.places.push(this.strings.push(text) - 1);
        return number;
      }
      if (this.text(number) === text) return number;
    }
  }

  /** -1 for a text that was never added. */
  find(text: string): number {
    const hash = this.hashOf(text);
    for (let rivals = 0; ; rivals++) {
      const number = this.numbers.find(hash, rivals);
      if (number < 0 || this.text(number) === text) return number;
    }
  }

  text(number: number): string {
    const code = this.moduleOf(number);
    const place = this.places.data[number];
    if (!code) return this.strings[place];
    if (4 * code.length(place) <= LONG_TEXT) return code.literalString(place, FIRST_WORD);
    return cached(this.longTexts, number, () => code.literalString(place, FIRST_WORD));
  }

  /** Whether a text, as a debug name, needs no parsing: it is its own layer and its only part. */
  isPlain(number: number): boolean {
    return (this.origins.data[number] & PLAIN) !== 0;
  }

  /** For ASCII, the hash that `addRow` gives. */
  hashOf(text: string): number {
    let hash = this.seed;
    let word = 0;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      word |= (unit & 0xff) << (8 * (at & 3));
      if (unit > 0xff) hash = mix(hash, unit);
      if ((at & 3) < 3) continue;
      hash = mix(hash, word);
      word = 0;
    }
    return mix(hash, word);
  }

  private moduleOf(number: number): InstructionTable | undefined {
    const origin = this.origins.data[number] >> 1;
    return origin === 0 ? undefined : this.modules[origin - 1];
  }
}
