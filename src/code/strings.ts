import { Tag } from "../grammar/tags.js";
import type { IndexedCode } from "./indexed-code.js";
import { RowCache } from "./row-cache.js";

/** OpStrings and OpNames, each decoded once, when first asked for. */
export class Strings {
  private readonly decoded: RowCache<string>;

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
}
