import { allocate } from "../base/slab.js";
import { LAST_TAG } from "../grammar/tags.js";

/** Where each tag first and last occurs. Most lie in one section, and many nowhere, so a search can skip the rest. */
export class TagSpans {
  readonly starts = allocate(Int32Array, LAST_TAG + 1);
  /** One past the last row; 0 for a tag that does not occur. */
  readonly ends = allocate(Int32Array, LAST_TAG + 1);

  constructor(private readonly tags: Uint8Array) {
    const { starts, ends } = this;
    for (let row = 0; row < tags.length; row++) {
      const tag = tags[row];
      if (ends[tag] === 0) starts[tag] = row;
      ends[tag] = row + 1;
    }
  }

  /** The rows of the tags that `wanted` accepts, in module order, and of those only the ones that `keeps` accepts. */
  rows(wanted: (tag: number) => boolean, keeps?: (row: number) => boolean): number[] {
    const { tags, starts, ends } = this;
    const isWanted = allocate(Uint8Array, LAST_TAG + 1);
    let [start, end] = [tags.length, 0];
    for (let tag = 0; tag <= LAST_TAG; tag++) {
      if (ends[tag] === 0 || !wanted(tag)) continue;
      isWanted[tag] = 1;
      start = Math.min(start, starts[tag]);
      end = Math.max(end, ends[tag]);
    }
    const rows: number[] = [];
    for (let row = start; row < end; row++) if (isWanted[tags[row]] === 1 && (!keeps || keeps(row))) rows.push(row);
    return rows;
  }
}
