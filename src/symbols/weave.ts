// A module and its sidecar's instructions, woven into one.
import { HEADER_WORDS, SPIRV_MAGIC } from "../base/bytes.js";
import { copyWords, lastAtOrBelow, sum } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Tag } from "../grammar/tags.js";
import { BULK_HEAD } from "../scan/protocol.js";

export interface Woven {
  words: Uint32Array;
  /** For each row, its word offset in the stripped module. */
  offsets: Uint32Array;
  /** For each row of the stripped module, its row here. */
  rows: Int32Array;
}

const STRETCH_WORDS = 65536;

/** Copies a module's instructions into `words`, from `start`. A constant whose members were dropped becomes a short one. */
function gather(code: IndexedCode, words: Uint32Array, start: number): void {
  const { offsets } = code.data;
  for (let row = 0, end = start; row < code.count; ) {
    const stretch = code.stretch(row, STRETCH_WORDS);
    words.set(stretch.length > 0 ? stretch : code.words(row), end);
    if (stretch.length === 0) words[end] = (BULK_HEAD << 16) | code.opcode(row);
    end += stretch.length || BULK_HEAD;
    row = lastAtOrBelow(offsets, offsets[row] + Math.max(stretch.length - 1, 0)) + 1;
  }
}

// A command weaves once, before the JIT has seen this code. Small loops in functions of their own are compiled soonest.

/** Numbers the rows from `row` that start before a word offset, as rows of the weave from `next`. Gives the row after them. */
function keep({ offsets, rows }: Woven, starts: Uint32Array, row: number, before: number, next: number): number {
  for (; row < starts.length && starts[row] < before; row++, next++) {
    rows[row] = next;
    offsets[next] = starts[row];
  }
  return row;
}

function skip(words: Uint32Array, at: number, instructions: number): number {
  for (let left = instructions; left > 0; left--) at += words[at] >>> 16;
  return at;
}

/** Adds a row from `next` for each instruction of the run at `at`, and gives the row after them; -1 if it is not whole ones. */
function putBack({ offsets }: Woven, removed: Uint32Array, at: number, next: number): number {
  const end = at + 2 + removed[at + 1];
  let word = at + 2;
  for (; word < end && removed[word] >>> 16 > 0; word += removed[word] >>> 16) offsets[next++] = removed[at];
  return word === end ? next : -1;
}

/** Null if a run does not lie between instructions, or is not whole ones. */
export function weave(code: IndexedCode, removed: Uint32Array): Woven | null {
  const { data, count } = code;
  const starts = data.offsets;
  const endOffset = data.byteLength / 4;
  // The first two are as long as they could need to be. Memory that is never written costs nothing.
  const keptWords = data.allWords ? endOffset : sum(data.runs.pages.map((page) => page.length));
  const words = new Uint32Array(HEADER_WORDS + removed.length + keptWords);
  const woven = { words, offsets: new Uint32Array(count + removed.length), rows: new Int32Array(count) };
  words.set([SPIRV_MAGIC, data.version, data.generator, data.bound, 0]);
  // The module waits at the back, where what is written cannot catch up with it.
  let read = HEADER_WORDS + removed.length;
  gather(code, words, read);
  const isWhole = !!data.allWords || !code.has(Tag.Bulk);
  let length: number = HEADER_WORDS;
  let next = 0;
  for (let at = 0, row = 0; next >= 0; at += 2 + removed[at + 1]) {
    const before = at < removed.length ? removed[at] : endOffset;
    const end = keep(woven, starts, row, before, next);
    if (before !== (end < count ? starts[end] : endOffset)) break;
    const from = read;
    if (end > row) read = isWhole ? read + before - starts[row] : skip(words, read, end - row);
    length = copyWords(words, from, read, words, length);
    next += end - row;
    row = end;
    if (at >= removed.length)
      return { words: words.subarray(0, length), offsets: woven.offsets.subarray(0, next), rows: woven.rows };
    length = copyWords(removed, at + 2, at + 2 + removed[at + 1], words, length);
    next = putBack(woven, removed, at, next);
  }
  return null;
}
