import { bytesOf, decodeUtf8, hasZeroByte, upToNul } from "../base/bytes.js";
import { Tag } from "../grammar/tags.js";
import type { IndexedCode } from "./indexed-code.js";
import { RowCache } from "./row-cache.js";

const BATCH_WORDS = 8192;

/** OpStrings and OpNames, each decoded once, when first asked for. */
export class Strings {
  readonly decoded: RowCache<string>;

  constructor(private readonly code: IndexedCode) {
    this.decoded = new RowCache(code.count);
  }

  /** Whether a row is an OpString or an OpName. */
  isAt(row: number): boolean {
    const tag = this.code.tag(row);
    return tag === Tag.String || tag === Tag.Name;
  }

  /** Null for a row that is neither. */
  at(row: number): string | null {
    if (!this.isAt(row)) return null;
    return this.decoded.get(row) ?? this.decoded.set(row, this.code.literalString(row, 2));
  }

  /** Null unless the id is an OpString. */
  byId(id: number): string | null {
    return this.at(this.code.rowOf(id));
  }

  /** An id's first OpName. */
  nameOf(id: number): string | null {
    const { links, data, tags } = this.code;
    for (let link = links.first(id); link >= 0; link = links.next(link)) {
      if (tags[data.linkRows[link]] === Tag.Name) return this.at(data.linkRows[link]);
    }
    return null;
  }

  /** Decodes every short OpString now. One call to the decoder for many strings is much faster than one each. */
  decodeAll(): void {
    const { code } = this;
    const batch = new Uint32Array(BATCH_WORDS);
    let rows: number[] = [];
    let filled = 0;
    const flush = (): void => {
      const text = decodeUtf8(bytesOf(batch.subarray(0, filled)));
      let at = 0;
      for (const row of rows) {
        while (text.charCodeAt(at) === 0) at++;
        const end = text.indexOf("\0", at);
        this.decoded.set(row, text.slice(at, end));
        at = end;
      }
      rows = [];
      filled = 0;
    };
    for (const row of code.rowsTagged(Tag.String)) {
      const start = code.seek(row);
      const { page } = code;
      const end = start + (page[start] >>> 16);
      if (end - start > BATCH_WORDS / 4 || end - start < 3 || (page[start + 2] & 0xff) === 0) continue;
      if (this.decoded.get(row) !== undefined) continue;
      if (filled + end - start > BATCH_WORDS) flush();
      rows.push(row);
      let from = start + 2;
      let to = filled;
      while (from < end && !hasZeroByte(page[from])) batch[to++] = page[from++];
      // Whatever follows the NUL is cleared, so only NULs separate one string from the next.
      batch[to] = from < end ? upToNul(page[from]) : 0;
      filled = to + 1;
    }
    flush();
  }
}
