import { memoizedByRow } from "../base/collections.js";
import { Tag } from "../grammar/tags.js";
import type { ModuleData } from "../scan/module-data.js";
import type { KeyIndex } from "./key-index.js";

/** The part of an indexed module that its strings are read from. */
interface Rows {
  readonly data: ModuleData;
  readonly links: KeyIndex;
  tag(row: number): number;
  rowOf(id: number): number;
  literalString(row: number, from: number): string;
}

/** OpStrings and OpNames, each decoded once, when first asked for. */
export class Strings {
  private readonly textAt = memoizedByRow((row: number) => this.code.literalString(row, 2));

  constructor(private readonly code: Rows) {}

  /** Whether a row is an OpString or an OpName. */
  isAt(row: number): boolean {
    const tag = this.code.tag(row);
    return tag === Tag.String || tag === Tag.Name;
  }

  /** Null for a row that is neither. */
  at(row: number): string | null {
    return this.isAt(row) ? this.textAt(row) : null;
  }

  /** Null unless the id is an OpString. */
  byId(id: number): string | null {
    return this.at(this.code.rowOf(id));
  }

  /** An id's first OpName. */
  nameOf(id: number): string | null {
    const { links, data } = this.code;
    for (let link = links.first(id); link >= 0; link = links.next(link)) {
      if (data.tags[data.linkRows[link]] === Tag.Name) return this.at(data.linkRows[link]);
    }
    return null;
  }
}
