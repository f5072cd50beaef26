import type { ImportedSet, IndexedCode } from "../code/indexed-code.js";
import type { Layout } from "../grammar/sets.js";
import { LAST_TAG } from "../grammar/tags.js";

interface Known<T> {
  setId: number;
  number: number;
  layout: Layout;
  value: T;
}

/** What is worked out once for each kind of record of an import, and then serves all the records of that kind. */
export class ByLayout<T> {
  private readonly byTag = new Array<Known<T> | undefined>(LAST_TAG + 1);

  constructor(
    private readonly code: IndexedCode,
    private readonly compile: (layout: Layout, imported: ImportedSet) => T,
  ) {}

  /** Undefined for a record that its set does not have. Give `layout` where a record's number does not settle it. */
  at(row: number, layout?: Layout): T | undefined {
    const { code } = this;
    const known = this.byTag[code.tags[row]];
    const start = code.seek(row);
    const isKnown = known?.setId === code.page[start + 3] && known.number === code.page[start + 4];
    return isKnown && (!layout || layout === known.layout)
      ? known.value
      : this.learn(row, layout ?? code.layoutOf(row));
  }

  private learn(row: number, layout: Layout | undefined): T | undefined {
    const { code } = this;
    const imported = code.setOf(row);
    if (!layout || !imported) return undefined;
    const value = this.compile(layout, imported);
    this.byTag[code.tags[row]] = { setId: code.word(row, 3), number: code.word(row, 4), layout, value };
    return value;
  }
}
