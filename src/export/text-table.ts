import { upToNul } from "../base/bytes.js";
import { cached } from "../base/collections.js";
import type { InstructionTable } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";
import { TextHasher } from "../scan/hash.js";
import { Syntax } from "../scan/kernel-protocol.js";
import { PairTable } from "./pair-table.js";
import { WordCursor } from "./word-cursor.js";

/** Work on a text longer than this is worth remembering, since many operators may share it. */
export const LONG_TEXT = 256;

const FIRST_WORD = 2;
/** In `origins`. The bits above these are 1 + the module's position in `modules`, or 0 for a string. */
const SYNTAX = Syntax.Fused | Syntax.NotItsLayer;
const SYNTAX_BITS = 2;

/** Word `at` of the OpString that starts at `start`. One that lacks its NUL ends with the instruction. */
function stringWord(words: Uint32Array, start: number, at: number): number {
  return at < words[start] >>> 16 ? upToNul(words[start + at]) : 0;
}

function sameString(words: Uint32Array, start: number, cursor: WordCursor, row: number): boolean {
  const otherStart = cursor.seek(row);
  for (let at = FIRST_WORD; ; at++) {
    const word = stringWord(words, start, at);
    if (word !== stringWord(cursor.words, otherStart, at)) return false;
    if (word >>> 24 === 0) return true;
  }
}

/** Numbers each distinct text from 0. An ASCII OpString is hashed and compared where it lies, and never decoded. */
export class TextTable {
  /** A text's hash, and how many others had that hash before it. */
  private readonly numbers = new PairTable();
  private origins = new Uint8Array(0);
  /** A row of the text's module, or a position in `strings`. */
  private places = new Uint32Array(0);
  private readonly strings: string[] = [];
  private readonly longTexts = new Map<number, string>();
  private readonly hasher: TextHasher;
  /** For each module, by row. */
  private readonly rowHashes: Int32Array[] = [];

  private readonly cursors: WordCursor[];
  private lastAdded = -1;

  constructor(private readonly modules: InstructionTable[]) {
    this.cursors = modules.map((code) => new WordCursor(code));
    this.hasher = new TextHasher(modules[0]?.engine ?? "js");
  }

  /** Makes room for this many texts in all, which saves copies. */
  reserve(count: number): void {
    if (count <= this.places.length) return;
    const { origins, places } = this;
    this.numbers.reserve(count);
    this.origins = new Uint8Array(2 * count);
    this.places = new Uint32Array(2 * count);
    this.origins.set(origins);
    this.places.set(places);
  }

  get count(): number {
    return this.numbers.count;
  }

  /** The number of the OpString at a row of one of the modules. */
  addRow(code: InstructionTable, row: number): number {
    const module = this.modules.indexOf(code);
    const start = this.cursors[module].seek(row);
    const { words } = this.cursors[module];
    // A second module mostly has its names in the order of the first, which saves hashing them.
    const next = this.lastAdded + 1;
    const other = next < this.count ? (this.origins[next] >> SYNTAX_BITS) - 1 : -1;
    const isNext = other >= 0 && other !== module && sameString(words, start, this.cursors[other], this.places[next]);
    this.lastAdded = isNext ? next : this.addWords(module, row, words, start);
    return this.lastAdded;
  }

  add(text: string): number {
    const hash = this.hashOf(text);
    for (let rivals = 0; ; rivals++) {
      const { count } = this.numbers;
      const number = this.numbers.add(hash, rivals);
      if (number === count) return this.store(number, /^[^;{]+$/.test(text) ? 0 : SYNTAX, this.strings.push(text) - 1);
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
    const place = this.places[number];
    if (!code) return this.strings[place];
    if (4 * code.length(place) <= LONG_TEXT) return code.literalString(place, FIRST_WORD);
    return cached(this.longTexts, number, () => code.literalString(place, FIRST_WORD));
  }

  /** Whether a text, as a debug name, needs no parsing: it is its own layer and its only part. */
  isPlain(number: number): boolean {
    return (this.origins[number] & SYNTAX) === 0;
  }

  /** Whether it is sure to be its own layer, even if it has several parts. */
  isOwnLayer(number: number): boolean {
    return (this.origins[number] & Syntax.NotItsLayer) === 0;
  }

  hashOf(text: string): number {
    return this.hasher.ofText(text);
  }

  private addWords(module: number, row: number, words: Uint32Array, start: number): number {
    const code = this.modules[module];
    this.rowHashes[module] ??= this.hasher.ofRows(code, (code.rowsWith(Op.String).at(-1) ?? 0) + 1);
    const hash = this.rowHashes[module][row];
    if (hash & Syntax.NotAscii) return this.add(code.literalString(row, FIRST_WORD));
    for (let rivals = 0; ; rivals++) {
      const { count } = this.numbers;
      const number = this.numbers.add(hash, rivals);
      if (number === count) return this.store(number, ((module + 1) << SYNTAX_BITS) | (hash & SYNTAX), row);
      const other = this.origins[number] >> SYNTAX_BITS;
      const place = this.places[number];
      const isSame =
        other > 0
          ? sameString(words, start, this.cursors[other - 1], place)
          : this.strings[place] === code.literalString(row, FIRST_WORD);
      if (isSame) return number;
    }
  }

  private store(number: number, origin: number, place: number): number {
    this.reserve(number + 1);
    this.origins[number] = origin;
    this.places[number] = place;
    return number;
  }

  private moduleOf(number: number): InstructionTable | undefined {
    const origin = this.origins[number] >> SYNTAX_BITS;
    return origin === 0 ? undefined : this.modules[origin - 1];
  }
}
