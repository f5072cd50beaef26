// Makes one index of a stripped module's and its sidecar's. The words of both stay where they are.
import { allocate } from "../base/slab.js";
import { Tag } from "../grammar/tags.js";
import type { Indexer } from "../scan/indexer.js";
import type { ModuleData } from "../scan/module-data.js";
import { spliceSides } from "../scan/splice.js";
import { singleRun } from "../scan/word-pages.js";
import type { RemovedCode } from "./removed-index.js";

/** Ascending rows, each with a value. */
type RowList = [rows: Uint32Array, values: Uint32Array];

function renumbered(rows: Uint32Array, numbers: Uint32Array): Uint32Array {
  const result = allocate(Uint32Array, rows.length);
  for (let at = 0; at < rows.length; at++) result[at] = numbers[rows[at]];
  return result;
}

function mergeLists(first: RowList, second: RowList): RowList {
  if (first[0].length === 0 || second[0].length === 0) return first[0].length > 0 ? first : second;
  const [rows, values] = [0, 1].map(() => allocate(Uint32Array, first[0].length + second[0].length));
  for (let at = 0, a = 0, b = 0; at < rows.length; at++) {
    const isFirst = b === second[0].length || (a < first[0].length && first[0][a] < second[0][b]);
    const position = isFirst ? a++ : b++;
    rows[at] = (isFirst ? first : second)[0][position];
    values[at] = (isFirst ? first : second)[1][position];
  }
  return [rows, values];
}

/** `index` is of the removed words. Null if their runs do not fit the module. */
export function splice(data: ModuleData, { words, places, ends }: RemovedCode, index: Indexer): ModuleData | null {
  const keptRuns = data.allWords ? singleRun(data.allWords) : data.runs;
  const removed = {
    offsets: index.offsets.view(),
    ids: index.ids.view(),
    tags: index.tags.view(),
    end: words.length,
    page: keptRuns.pages.length,
  };
  const kept = { offsets: data.offsets, ids: data.ids, tags: data.tags, end: data.byteLength / 4, runs: keptRuns };
  const spliced = spliceSides(data.engine, kept, removed, places, ends);
  if (!spliced) return null;
  const { offsets, ids, tags, keptRows, removedRows } = spliced;
  const [linkRows, linkIds] = mergeLists(
    [renumbered(data.linkRows, keptRows), data.linkIds],
    [renumbered(index.linkRows.view(), removedRows), index.linkIds.view()],
  );
  const [boundaries] = mergeLists(
    [renumbered(data.boundaries, keptRows), data.boundaries],
    [renumbered(index.boundaries.view(), removedRows), index.boundaries.view()],
  );
  const endOf = (rows: Uint32Array, end: number): number => (end > 0 ? rows[end - 1] + 1 : 0);
  const tagEnds = data.tagEnds.map((end, tag) =>
    Math.max(endOf(keptRows, end), endOf(removedRows, index.tagEnds[tag])),
  );
  const imports = new Map<number, string>();
  for (let row = 0; row < tagEnds[Tag.Import]; row++)
    if (tags[row] === Tag.Import) imports.set(ids[row], index.imports.get(ids[row]) ?? "");
  return {
    ...data,
    offsets,
    ids,
    tags,
    linkIds,
    linkRows,
    boundaries,
    tagEnds,
    imports: [...imports],
    runs: { ...spliced.runs, pages: [...keptRuns.pages, words] },
    allWords: undefined,
    stripped: {
      offsets: spliced.shippedOffsets,
      starts: data.offsets,
      rows: new Int32Array(keptRows.buffer, keptRows.byteOffset, keptRows.length),
    },
  };
}
