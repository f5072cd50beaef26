import type { ModuleData } from "../scan/module-data.js";
import { TAG_COUNT } from "../scan/protocol.js";

const STRETCH_ROWS = 8192;

/** Where each tag occurs. Most lie in one section, and many nowhere, so a search can skip the rest. */
export class TagSpans {
  /** One past the last row; 0 for a tag that does not occur. */
  readonly ends: Uint32Array;
  private readonly tags: Uint8Array;

  constructor({ tags, tagEnds }: ModuleData) {
    this.tags = tags;
    this.ends = tagEnds;
  }

  /** The rows of the tags that `wanted` accepts, in module order, and of those only the ones that `keeps` accepts. */
  rows(wanted: (tag: number) => boolean, keeps?: (row: number) => boolean): number[] {
    const { tags, ends } = this;
    let isWanted: Uint8Array | undefined;
    let [start, end] = [tags.length, 0];
    for (let tag = 0; tag < TAG_COUNT; tag++) {
      if (ends[tag] === 0 || !wanted(tag)) continue;
      isWanted ??= new Uint8Array(TAG_COUNT);
      isWanted[tag] = 1;
      start = Math.min(start, tags.indexOf(tag));
      end = Math.max(end, ends[tag]);
    }
    if (!isWanted) return [];
    if (!keeps) return rowsAmong(tags, isWanted, start, end);
    // A stretch at a time, so that rows which are not kept never make a long list.
    const rows: number[] = [];
    for (; start < end; start += STRETCH_ROWS)
      for (const row of rowsAmong(tags, isWanted, start, Math.min(start + STRETCH_ROWS, end)))
        if (keeps(row)) rows.push(row);
    return rows;
  }
}

function rowsAmong(tags: Uint8Array, isWanted: Uint8Array, start: number, end: number): number[] {
  const rows: number[] = [];
  for (let row = start; row < end; row++) if (isWanted[tags[row]] === 1) rows.push(row);
  return rows;
}
