import { cached } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { TextHasher } from "../kernels/hash.js";
import { Syntax } from "../kernels/protocol.js";
import { parseName } from "./names.js";

/**
 * Tells apart the layers that debug names make. A layer goes by the row of the first string that was seen to make it.
 * Most names are their own layer, and are never decoded.
 */
export class LayerNumbers {
  /** How many layers have been seen. */
  count = 0;
  private readonly hasher: TextHasher;
  /** By the row of a string: the hash of its text or, once it has been parsed, of its layer. */
  private readonly hashes: Int32Array;
  private readonly layers = new Map<number, string | null>();
  /** Open addressing: 1 + the row of a string with that layer. */
  private slots = new Int32Array(0);

  constructor(private readonly code: IndexedCode) {
    code.tabulateIds();
    code.links.tabulate();
    this.hasher = new TextHasher(code.engine);
    this.hashes = this.hasher.ofRows(code, code.spans.ends[Tag.String]);
  }

  /** Forgets the layers seen so far. `expected` is a guess at how many are to come. */
  restart(expected: number): void {
    this.count = 0;
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * expected + 16))).fill(0);
  }

  /** The layer that one of an id's links gives it; -1 if it gives none. */
  ofLink(link: number): number {
    const { code } = this;
    const record = code.data.linkRows[link];
    const string = code.tags[record] === Tag.DebugOperation ? code.operandRow(record, GraphWord.Name) : -1;
    return code.tag(string) === Tag.String ? this.add(string) : -1;
  }

  nameOf(layer: number): string {
    return this.layers.get(layer) ?? this.code.literalString(layer, 2);
  }

  private add(row: number): number {
    const { hashes } = this;
    if (hashes[row] & (Syntax.NotItsLayer | Syntax.NotAscii) && this.layerOf(row) === null) return -1;
    if (3 * this.count > 2 * this.slots.length) this.grow();
    const { slots } = this;
    const hash = hashes[row];
    let slot = (hash >>> Syntax.Bits) & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const other = slots[slot] - 1;
      if (other === row || (hashes[other] === hash && this.layerOf(other) === this.layerOf(row))) return other;
    }
    slots[slot] = row + 1;
    this.count++;
    return row;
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
