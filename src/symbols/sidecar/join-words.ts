import { copyWords, HEADER_WORDS } from "../../core/base/bytes.js";
import { Column, NO_WORDS, sum } from "../../core/base/collections.js";
import { Tag } from "../../core/grammar/tags.js";
import type { ModuleData } from "../../core/scan/module-data.js";
import { BULK_HEAD } from "../../core/scan/protocol.js";

/** Copies a module's runs of words into one page. `isWhole` says that they have all of its long constants. */
export function joinWords(data: ModuleData, isWhole: boolean): void {
  const { offsets, tags } = data;
  const { pages, firstRows, pageNumbers, shifts } = data.runs;
  const words = new Uint32Array(sum(pages.map((page) => page.length)));
  const [joinedRows, joinedShifts] = [new Column(NO_WORDS), new Column(NO_WORDS)];
  let length: number = HEADER_WORDS;
  for (let run = 0, shift = -1; run < firstRows.length; run++) {
    const page = pages[pageNumbers[run]];
    const first = firstRows[run];
    const last = (run + 1 < firstRows.length ? firstRows[run + 1] : offsets.length) - 1;
    if (offsets[first] - length !== shift) {
      shift = offsets[first] - length;
      joinedRows.push(first);
      joinedShifts.push(shift);
    }
    // A constant whose members were dropped always ends its run.
    const lastAt = (offsets[last] - shifts[run]) | 0;
    const end = lastAt + (tags[last] === Tag.Bulk && !isWhole ? BULK_HEAD : page[lastAt] >>> 16);
    length = copyWords(page, (offsets[first] - shifts[run]) | 0, end, words, length);
  }
  data.runs = {
    pages: [words],
    firstRows: joinedRows.view(),
    pageNumbers: new Uint32Array(joinedRows.length),
    shifts: joinedShifts.view(),
  };
  data.allWords = isWhole ? words : undefined;
  data.join = undefined;
}
