import { lastAtOrBelow } from "../base/collections.js";
import type { Tag } from "../grammar/tags.js";
import { searchWindow } from "../scan/search-kernel.js";
import { WINDOW_WORDS } from "../scan/search-protocol.js";
import type { IndexedCode } from "./indexed-code.js";

/** The rows of one tag whose bytes hold any of some texts. It decodes nothing, and may stop once it has `enough`. */
export function rowsHolding(code: IndexedCode, tag: Tag, texts: string[], enough = Infinity): Set<number> {
  const found = new Set<number>();
  if (!code.has(tag)) return found;
  const { tags } = code;
  const { offsets } = code.data;
  const needles = texts.map((text) => new TextEncoder().encode(text));
  const ofTag = tags.subarray(0, code.spans.ends[tag]);
  for (let row = ofTag.indexOf(tag); row >= 0 && found.size < enough; ) {
    const window = code.stretch(row, WINDOW_WORDS);
    for (const at of searchWindow(code.engine, window, needles)) if (tags[row + at] === tag) found.add(row + at);
    row = ofTag.indexOf(tag, lastAtOrBelow(offsets, offsets[row] + window.length - 1) + 1);
  }
  return found;
}
