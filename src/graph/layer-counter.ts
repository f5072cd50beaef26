import { bytesOf, hasNameSyntax, hasZeroByte, upToNul } from "../base/bytes.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { parseName } from "./names.js";

/** Counts the different layers that debug names make. Most names are their own layer, and are never decoded. */
export class LayerCounter {
  count = 0;
  /** Open addressing, two words a slot: a hash, and 1 + the row of a string with that layer. */
  private slots: Int32Array;
  /** Random, so that no file can aim at collisions. */
  private readonly multiplier = (Math.random() * 2 ** 32) | 1;
  private isPlain = true;

  /** `expected` is a guess at the count. */
  constructor(
    private readonly code: IndexedCode,
    expected: number,
  ) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(3 * expected + 16)));
  }

  /** False if the string makes no layer. */
  add(row: number): boolean {
    const { code } = this;
    const start = code.seek(row);
    const end = start + (code.page[start] >>> 16);
    let hash = this.hashOf(code.page, start + 2, end);
    if (!this.isPlain) {
      const layer = this.layerOf(row);
      if (layer === null) return false;
      const bytes = new TextEncoder().encode(layer);
      const words = new Uint32Array((bytes.length >> 2) + 1);
      bytesOf(words).set(bytes);
      hash = this.hashOf(words, 0, words.length);
    } else if ((code.word(row, 2) & 0xff) === 0) return false;

    if (3 * this.count > this.slots.length) this.grow();
    const { slots } = this;
    let slot = hash & (slots.length - 2);
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & (slots.length - 2))
      if (slots[slot] === hash && this.layerOf(slots[slot + 1] - 1) === this.layerOf(row)) return true;
    slots[slot] = hash;
    slots[slot + 1] = row + 1;
    this.count++;
    return true;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(4 * old.length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & (slots.length - 2);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 2);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }

  private layerOf(row: number): string | null {
    return parseName(this.code.literalString(row, 2)).layer;
  }

  /** Of a text up to its NUL. It notes whether that is ASCII, with no `;` or `{`. */
  private hashOf(words: Uint32Array, from: number, to: number): number {
    let hash = 0;
    let isPlain = true;
    for (let at = from; at < to; at++) {
      let word = words[at] | 0;
      const isLast = hasZeroByte(word);
      if (isLast) word = upToNul(word);
      if (word & 0x80808080 || hasNameSyntax(word)) isPlain = false;
      if (word !== 0) hash = Math.imul(hash ^ (hash >>> 15) ^ word, this.multiplier);
      if (isLast) break;
    }
    this.isPlain = isPlain;
    return hash ^ (hash >>> 16);
  }
}
