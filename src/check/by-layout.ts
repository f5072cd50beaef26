import type { ImportedSet, IndexedCode } from "../code/indexed-code.js";
import type { Layout } from "../grammar/sets.js";
import { LAST_TAG } from "../grammar/tags.js";

/** What is worked out once for each kind of record of an import, and then serves all the records of that kind. */
export class ByLayout<T> {
  private readonly byTag = new Array<{ imported: ImportedSet; layout: Layout; value: T } | undefined>(LAST_TAG + 1);

  constructor(
    private readonly code: IndexedCode,
    private readonly compile: (layout: Layout, imported: ImportedSet) => T,
  ) {}

  /** Undefined for a record that its set does not have. */
  at(row: number, layout: Layout | undefined): T | undefined {
    const imported = this.code.setOf(row);
    if (!layout || !imported) return undefined;
    const tag = this.code.tags[row];
    const known = this.byTag[tag];
    if (known?.layout === layout && known.imported === imported) return known.value;
    const value = this.compile(layout, imported);
    this.byTag[tag] = { imported, layout, value };
    return value;
  }
}
