import { cached } from "../base/collections.js";
import { allocate } from "../base/slab.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { TextHasher } from "../scan/hash.js";
import { Syntax } from "../scan/kernel-protocol.js";
import { parseName } from "./names.js";

const NO_LAYER = -1;
const LONG_NAME = 256;
const GOLDEN_RATIO = 0x9e3779b1;

/**
 * The positions of the hashes that may occur twice, which are about one in ten where none does.
 * Its two bitmaps fit in a cache that a hash table of a million names does not.
 */
function suspects(hashes: Int32Array): number[] {
  const mask = 2 ** Math.min(Math.ceil(Math.log2(8 * hashes.length + 32)), 32 - Syntax.Bits) - 1;
  // Side by side: a word of the buckets that were hit, and one of those that were hit again.
  const bits = allocate(Int32Array, (mask + 1) >>> 4).fill(0);
  for (let at = 0; at < hashes.length; at++) {
    const bucket = (hashes[at] >>> Syntax.Bits) & mask;
    const word = (bucket >>> 5) << 1;
    bits[word + 1] |= bits[word] & (1 << bucket);
    bits[word] |= 1 << bucket;
  }
  const found: number[] = [];
  for (let at = 0; at < hashes.length; at++) {
    const bucket = (hashes[at] >>> Syntax.Bits) & mask;
    if (bits[((bucket >>> 5) << 1) + 1] & (1 << bucket)) found.push(at);
  }
  return found;
}

/**
 * Tells apart the layers that debug names make. A layer's number is the row of the first string that makes it.
 * Most names are their own layer, and are never decoded.
 */
export class LayerNumbers {
  /** How many layers `ofLink` has given since `restart`. */
  count = 0;
  /** By the row of a string: 1 + its layer, where that is not the row itself; NO_LAYER if it makes none. */
  private readonly others: Int32Array;
  /** By layer: the last count that it was in. */
  private readonly counted: Uint32Array;
  private round = 1;
  /** Of the strings that are not their own layer, and long ones, which many weights may share. */
  private readonly names = new Map<number, string>();

  constructor(private readonly code: IndexedCode) {
    code.tabulateIds();
    code.links.tabulate();
    const end = code.spans.ends[Tag.String];
    this.others = allocate(Int32Array, end);
    this.counted = allocate(Uint32Array, end).fill(0);
    const hasher = new TextHasher(code.engine);
    const hashes = hasher.ofRows(code, end);
    this.parseNames(hashes, hasher);
    this.joinEqual(hashes);
  }

  restart(): void {
    this.count = 0;
    this.round++;
  }

  /** The layer that one of an id's links gives it; -1 if it gives none. */
  ofLink(link: number): number {
    const { code, counted } = this;
    const record = code.data.linkRows[link];
    const string = code.tags[record] === Tag.DebugOperation ? code.operandRow(record, GraphWord.Name) : -1;
    const other = code.tag(string) === Tag.String ? this.others[string] : NO_LAYER;
    if (other === NO_LAYER) return NO_LAYER;
    const layer = other === 0 ? string : other - 1;
    if (counted[layer] !== this.round) this.count++;
    counted[layer] = this.round;
    return layer;
  }

  nameOf(layer: number): string {
    const name = this.names.get(layer) ?? this.code.literalString(layer, 2);
    if (name.length > LONG_NAME) this.names.set(layer, name);
    return name;
  }

  /** Gives each string that is not its own layer the hash of its layer. */
  private parseNames(hashes: Int32Array, hasher: TextHasher): void {
    for (let row = 0; row < hashes.length; row++) {
      if (!(hashes[row] & (Syntax.NotItsLayer | Syntax.NotAscii))) continue;
      const { layer } = parseName(this.code.literalString(row, 2));
      if (layer === null) this.others[row] = NO_LAYER;
      else {
        hashes[row] = hasher.ofText(layer);
        this.names.set(row, layer);
      }
    }
  }

  private joinEqual(hashes: Int32Array): void {
    const { others } = this;
    const byHash = new Map<number, number>();
    const byName = new Map<string, number>();
    const join = (row: number): void => {
      const first = cached(byName, this.nameOf(row), () => row);
      if (first !== row) others[row] = first + 1;
    };
    // A second sieve, on other bits, leaves one in a hundred.
    const sifted = suspects(hashes);
    const remixed = new Int32Array(sifted).map((row) => Math.imul(hashes[row] >>> Syntax.Bits, GOLDEN_RATIO) >>> 8);
    for (const at of suspects(remixed)) {
      const row = sifted[at];
      if (others[row] === NO_LAYER || this.code.tags[row] !== Tag.String) continue;
      const key = hashes[row] >> Syntax.Bits;
      const first = byHash.get(key);
      if (first === undefined) byHash.set(key, row);
      else for (const each of [first, row]) join(each);
    }
  }
}
