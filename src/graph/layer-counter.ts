import { cached } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Tag } from "../grammar/tags.js";
import { TextHasher } from "../kernels/hash.js";
import { Syntax } from "../kernels/protocol.js";
import { parseName } from "./names.js";

/** Counts the different layers that debug names make. Most names are their own layer, and are never decoded. */
export class LayerCounter {
  count = 0;
  private readonly hasher: TextHasher;
  /** By the row of a string: the hash of its text or, once it has been parsed, of its layer. */
  private readonly hashes: Int32Array;
  private readonly layers = new Map<number, string | null>();
  /** Open addressing: 1 + the row of a string with that layer. */
  private slots = new Int32Array(0);

  constructor(private readonly code: IndexedCode) {
    this.hasher = new TextHasher(code.engine);
    this.hashes = this.hasher.ofRows(code, code.spans.ends[Tag.String]);
  }

  /** Starts a count. `expected` is a guess at it. */
  restart(expected: number): void {
    this.count = 0;
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * expected + 16))).fill(0);
  }

  /** False if the string makes no layer. */
  add(row: number): boolean {
    const { hashes } = this;
    if (hashes[row] & (Syntax.NotItsLayer | Syntax.NotAscii) && this.layerOf(row) === null) return false;
    if (3 * this.count > 2 * this.slots.length) this.grow();
    const { slots } = this;
    const hash = hashes[row];
    let slot = (hash >>> Syntax.Bits) & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const other = slots[slot] - 1;
      if (other === row || (hashes[other] === hash && this.layerOf(other) === this.layerOf(row))) return true;
    }
    slots[slot] = row + 1;
    this.count++;
    return true;
  }

  private grow(): void {
    const { slots } = this;
    this.restart(2 * slots.length);
    for (const entry of slots) if (entry !== 0) this.add(entry - 1);
  }

  private layerOf(row: number): string | null {
    return cached(this.layers, row, () => {
      const { layer } = parseName(this.code.literalString(row, 2));
      if (layer !== null) this.hashes[row] = this.hasher.ofText(layer);
      return layer;
    });
  }
}
