import { bytesOf, concat, HEADER_WORDS, SPIRV_MAGIC, swapWords, u32At } from "../../core/base/bytes.js";
import { Op } from "../../core/grammar/op.generated.js";
import { SourceWord } from "../../core/grammar/sets.js";
import { debugIdSpan } from "./debug-id.js";
import { eachRun, type RemovedRuns } from "./removed-runs.js";

const BARE_SOURCE = (SourceWord.File << 16) | Op.Source;

/**
 * A module as it was before `strip`, less the three things that `strip` adds: its debug id, a bare OpSource after the
 * ones that it stands for, and a shorter OpGroupDecorate before the one that it replaces.
 */
export function originalModule(stripped: Uint8Array, runs: RemovedRuns): Uint8Array<ArrayBuffer> {
  const words = new Uint32Array(new Uint8Array(stripped).buffer, 0, stripped.length >> 2);
  const isBigEndian = u32At(stripped, 0) !== SPIRV_MAGIC;
  if (isBigEndian) swapWords(words);
  const pieces: Uint32Array[] = [];
  const [idStart, idEnd] = runs.count > 0 ? debugIdSpan(words) : [0, 0];
  const own = (from: number, to: number): Uint32Array[] => [
    words.subarray(from, Math.min(to, idStart)),
    words.subarray(Math.max(from, idEnd), to),
  ];
  let copied = 0;
  let language = -1;
  eachRun(runs, (before, from, to) => {
    let end = before;
    if ((runs.words[from] & 0xffff) === Op.GroupDecorate) {
      for (let at = Math.max(copied, HEADER_WORDS); at < before; at += words[at] >>> 16 || 1) end = at;
    }
    pieces.push(...own(copied, end), runs.words.subarray(from, to));
    for (let at = from; at < to; at += runs.words[at] >>> 16 || 1)
      if ((runs.words[at] & 0xffff) === Op.Source) language = runs.words[at + SourceWord.Language];
    // One of the module's own stays only where it is the first of its language.
    const isAdded = words[before] === BARE_SOURCE && words[before + SourceWord.Language] === language;
    if (words[before] === BARE_SOURCE) language = -1;
    copied = Math.max(copied, before + (isAdded ? SourceWord.File : 0));
  });
  const original = concat([...pieces, ...own(copied, words.length)].map(bytesOf));
  if (isBigEndian) swapWords(new Uint32Array(original.buffer));
  return original;
}
