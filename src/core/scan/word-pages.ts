import { bytesOf } from "../base/bytes.js";
import { Column, NO_BYTES, NO_WORDS } from "../base/collections.js";
import { Tag } from "../grammar/tags.js";
import type { Indexer } from "./indexer.js";
import type { WordRuns } from "./module-data.js";
import { BULK_HEAD } from "./protocol.js";

const ZERO = /* @__PURE__ */ Uint32Array.of(0);

export function singleRun(words: Uint32Array): WordRuns {
  return { pages: [words], firstRows: ZERO, pageNumbers: ZERO, shifts: ZERO };
}

/** Keeps a stream's words. Bytes are copied once, into the page where they are scanned and stay. */
export class WordPages {
  words = NO_WORDS;
  bytes = NO_BYTES;
  /** Bytes in the current page. */
  filled = 0;
  /** Words of the current page that are indexed. It passes `filled` while a bulk payload that is kept goes by. */
  scanned = 0;
  private readonly pages: Uint32Array[] = [];
  private readonly firstRows = new Column(NO_WORDS);
  private readonly pageNumbers = new Column(NO_WORDS);
  private readonly shifts = new Column(NO_WORDS);
  private shift = 0;

  use(words: Uint32Array): void {
    this.words = words;
    this.bytes = bytesOf(words);
  }

  /** Lengthens the only page. */
  grow(pageWords: number): void {
    const { words } = this;
    this.use(new Uint32Array(pageWords));
    this.words.set(words);
  }

  /** Moves the incomplete instruction at the end of a full page, which will be row `row`, to a new page. */
  turn(pageWords: number, row: number): void {
    const carried = this.bytes.subarray(4 * this.scanned, this.filled);
    this.use(new Uint32Array(pageWords));
    this.bytes.set(carried);
    this.pages.push(this.words);
    this.startRun(row, this.shift + this.scanned);
    this.filled = carried.length;
    this.scanned = 0;
  }

  /** Squeezes the bulk payloads out of the rows from `firstRow` on. Returns how many bytes of the last are yet to come. */
  dropBulk({ offsets, tags }: Indexer, firstRow: number): number {
    const { words, shift } = this;
    let read = offsets.data[firstRow] - shift;
    let write = read;
    const rows = tags.view();
    for (let row = rows.indexOf(Tag.Bulk, firstRow); row >= 0; row = rows.indexOf(Tag.Bulk, row + 1)) {
      const start = offsets.data[row] - shift;
      const end = start + (words[start] >>> 16);
      words.copyWithin(write, read, start + BULK_HEAD);
      write += start + BULK_HEAD - read;
      read = end;
      this.startRun(row + 1, shift + read - write);
    }
    const toCome = Math.max(4 * read - this.filled, 0);
    if (toCome === 0) this.bytes.copyWithin(4 * write, 4 * read, this.filled);
    this.filled += toCome - 4 * (read - write);
    this.scanned -= read - write;
    return toCome;
  }

  runs(): WordRuns {
    const { pages, firstRows, pageNumbers, shifts } = this;
    if (pages.length === 0) return singleRun(this.words);
    return { pages, firstRows: firstRows.view(), pageNumbers: pageNumbers.view(), shifts: shifts.view() };
  }

  private startRun(row: number, shift: number): void {
    this.shift = shift;
    this.firstRows.push(row);
    this.pageNumbers.push(this.pages.length - 1);
    this.shifts.push(shift);
  }
}
