// Indexes a sidecar's instructions, apart from the module that they were taken out of.
import type { MemoryBudget } from "../base/limits.js";
import { allocate } from "../base/slab.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Tag } from "../grammar/tags.js";
import type { Engine } from "../scan/engine.js";
import { Indexer } from "../scan/indexer.js";

/** A sidecar's instructions, end to end. */
export interface RemovedCode {
  words: Uint32Array;
  /** For each run: the word offset in the stripped module where it goes back in, and where it ends in `words`. */
  places: Uint32Array;
  ends: Uint32Array;
}

/** Takes the headers out from between `count` runs, in place. */
export function removedCode(words: Uint32Array, count: number): RemovedCode {
  const [places, ends] = [allocate(Uint32Array, count), allocate(Uint32Array, count)];
  let end = 0;
  for (let run = 0; run < count; run++) {
    const from = end + 2 * run + 2;
    const length = words[from - 1];
    places[run] = words[from - 2];
    words.copyWithin(end, from, from + length);
    ends[run] = end += length;
  }
  return { words: words.subarray(0, end), places, ends };
}

/** Its rows and offsets count from the first of `words`. Null if they are not whole instructions. */
export function indexRemoved(
  words: Uint32Array,
  kept: IndexedCode,
  engine: Engine,
  budget: MemoryBudget,
  fileOffset: number,
): Indexer | null {
  const indexer = new Indexer(engine, budget, fileOffset, words.length);
  indexer.bound = kept.data.bound;
  // Where only some records were taken out, the import of their set stayed behind.
  for (const row of kept.rowsTagged(Tag.Import)) indexer.scan(kept.words(row), 0, kept.length(row));
  for (const column of [indexer.offsets, indexer.ids, indexer.tags]) column.length = 0;
  indexer.tagEnds.fill(0);
  indexer.next = 0;
  return indexer.scan(words, 0, words.length) === words.length ? indexer : null;
}
