// Indexes a sidecar's instructions, apart from the module that they were taken out of.
import { lastAtOrBelow } from "../../core/base/collections.js";
import type { MemoryBudget } from "../../core/base/limits.js";
import type { IndexedCode } from "../../core/code/indexed-code.js";
import { Tag } from "../../core/grammar/tags.js";
import type { Engine } from "../../core/scan/engine.js";
import { Indexer } from "../../core/scan/indexer.js";

/** A sidecar's instructions, end to end. */
export interface RemovedCode {
  words: Uint32Array;
  /** For each run: the word offset in the stripped module where it goes back in, and where it ends in `words`. */
  places: Uint32Array;
  ends: Uint32Array;
}

/** Takes the headers out from between `count` runs, in place. */
export function removedCode(words: Uint32Array, count: number): RemovedCode {
  const [places, ends] = [new Uint32Array(count), new Uint32Array(count)];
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

/** Makes an import known, and leaves no row for it. */
function noteImport(indexer: Indexer, words: Uint32Array): void {
  const { next, tagEnds } = indexer;
  const importsEnd = tagEnds[Tag.Import];
  indexer.scan(words, 0, words.length);
  for (const column of [indexer.offsets, indexer.ids, indexer.tags]) column.length--;
  tagEnds[Tag.Import] = importsEnd;
  indexer.next = next;
}

/** Its offsets count from the first removed word. Null if the words are not whole instructions. */
export function indexRemoved(
  { words, places, ends }: RemovedCode,
  kept: IndexedCode,
  engine: Engine,
  budget: MemoryBudget,
  fileOffset: number,
): Indexer | null {
  const indexer = new Indexer(engine, budget, fileOffset, words.length);
  indexer.bound = kept.data.bound;
  indexer.next = 0;
  const scanTo = (end: number): boolean => indexer.scan(words, indexer.next, end) === end;
  // Where only some records were taken out, the import of their set stayed behind. It applies from its own place on.
  for (const row of kept.rowsTagged(Tag.Import)) {
    if (!scanTo(ends[lastAtOrBelow(places, kept.offsetOf(row) / 4)] ?? 0)) return null;
    noteImport(indexer, kept.words(row));
  }
  return scanTo(words.length) ? indexer : null;
}
