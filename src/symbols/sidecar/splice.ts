// Makes one index of a stripped module's and its sidecar's. The words of both stay where they are.
import { Column, lastAtOrBelow, NO_WORDS } from "../../core/base/collections.js";
import { Tag } from "../../core/grammar/tags.js";
import type { Indexer } from "../../core/scan/indexer.js";
import type { ModuleData } from "../../core/scan/module-data.js";
import { singleRun } from "../../core/scan/word-pages.js";
import type { RemovedCode } from "./removed-index.js";

/** Ascending rows, each with a value. */
type RowList = [rows: Uint32Array, values: Uint32Array];

function renumbered(rows: Uint32Array, numbers: Uint32Array): Uint32Array {
  const result = new Uint32Array(rows.length);
  for (let at = 0; at < rows.length; at++) result[at] = numbers[rows[at]];
  return result;
}

function mergeLists(first: RowList, second: RowList): RowList {
  if (first[0].length === 0 || second[0].length === 0) return first[0].length > 0 ? first : second;
  const [rows, values] = [0, 1].map(() => new Uint32Array(first[0].length + second[0].length));
  for (let at = 0, a = 0, b = 0; at < rows.length; at++) {
    const isFirst = b === second[0].length || (a < first[0].length && first[0][a] < second[0][b]);
    const position = isFirst ? a++ : b++;
    rows[at] = (isFirst ? first : second)[0][position];
    values[at] = (isFirst ? first : second)[1][position];
  }
  return [rows, values];
}

/** Some instructions, and how far they have been merged. `end` is the offset after the last. */
interface Side extends Pick<ModuleData, "offsets" | "ids" | "tags" | "runs"> {
  end: number;
  firstPage: number;
  /** The merged row of each. */
  rows: Uint32Array;
  next: number;
}

class Merged {
  readonly offsets: Uint32Array;
  readonly shippedOffsets: Uint32Array;
  readonly ids: Uint32Array;
  readonly tags: Uint8Array;
  readonly runs = { firstRows: new Column(NO_WORDS), pageNumbers: new Column(NO_WORDS), shifts: new Column(NO_WORDS) };
  private count = 0;

  constructor(rows: number) {
    [this.offsets, this.shippedOffsets, this.ids] = [0, 1, 2].map(() => new Uint32Array(rows));
    this.tags = new Uint8Array(rows);
  }

  /**
   * Takes a side's instructions up to its offset `end`, and puts them `moved` words further on. Gives whether the next
   * starts just there. `place` is the shipped offset of them all, unless each has its own.
   */
  take(side: Side, end: number, moved: number, place?: number): boolean {
    const { offsets, ids, tags, runs, rows } = side;
    let { next } = side;
    let row = this.count;
    for (let runEnd = 0; next < offsets.length && offsets[next] < end; next++, row++) {
      if (next >= runEnd) {
        const run = lastAtOrBelow(runs.firstRows, next);
        runEnd = run + 1 < runs.firstRows.length ? runs.firstRows[run + 1] : offsets.length;
        this.runs.firstRows.push(row);
        this.runs.pageNumbers.push(side.firstPage + runs.pageNumbers[run]);
        this.runs.shifts.push(runs.shifts[run] + moved);
      }
      this.offsets[row] = offsets[next] + moved;
      this.shippedOffsets[row] = place ?? offsets[next];
      this.ids[row] = ids[next];
      this.tags[row] = tags[next];
      rows[next] = row;
    }
    side.next = next;
    this.count = row;
    return (next < offsets.length ? offsets[next] : side.end) === end;
  }
}

function sideOf(code: Pick<Side, "offsets" | "ids" | "tags" | "runs">, end: number, firstPage: number): Side {
  const { offsets, ids, tags, runs } = code;
  return { offsets, ids, tags, runs, end, firstPage, rows: new Uint32Array(ids.length), next: 0 };
}

/** `index` is of the removed words. Null if their runs do not fit the module. */
export function splice(data: ModuleData, { words, places, ends }: RemovedCode, index: Indexer): ModuleData | null {
  const keptRuns = data.allWords ? singleRun(data.allWords) : data.runs;
  const kept = sideOf({ ...data, runs: keptRuns }, data.byteLength / 4, 0);
  const removed = sideOf(
    { offsets: index.offsets.view(), ids: index.ids.view(), tags: index.tags.view(), runs: singleRun(words) },
    words.length,
    keptRuns.pages.length,
  );
  const merged = new Merged(kept.ids.length + removed.ids.length);
  let moved = 0;
  for (let run = 0; run < places.length; run++) {
    const place = places[run];
    if (!merged.take(kept, place, moved) || !merged.take(removed, ends[run], place, place)) return null;
    moved = ends[run];
  }
  merged.take(kept, kept.end, moved);
  const { offsets, ids, tags, runs } = merged;
  const [keptRows, removedRows] = [kept.rows, removed.rows];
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
    runs: {
      pages: [...keptRuns.pages, words],
      firstRows: runs.firstRows.view(),
      pageNumbers: runs.pageNumbers.view(),
      shifts: runs.shifts.view(),
    },
    allWords: undefined,
    stripped: {
      offsets: merged.shippedOffsets,
      starts: data.offsets,
      rows: new Int32Array(keptRows.buffer, keptRows.byteOffset, keptRows.length),
    },
  };
}
