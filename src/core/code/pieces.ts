import { bytesOf, SPIRV_MAGIC } from "../base/bytes.js";
import { lastAtOrBelow } from "../base/collections.js";
import { Tag } from "../grammar/tags.js";
import type { Pieces } from "../scan/loaded-module.js";
import { BULK_HEAD } from "../scan/protocol.js";
import type { IndexedCode } from "./indexed-code.js";

/** An indexed module's words, row for row, for a kernel to load. Each long constant is cut to its head. */
export function piecesOf(code: IndexedCode): Pieces {
  const { offsets, version } = code.data;
  const pieces: Uint32Array[] = [Uint32Array.of(SPIRV_MAGIC, version, 0, 0, 0)];
  let row = 0;
  for (const stop of [...code.rowsTagged(Tag.Bulk), code.count]) {
    while (row < stop) {
      const words = code.stretch(row, (offsets[stop] ?? Infinity) - offsets[row]);
      pieces.push(words);
      row = lastAtOrBelow(offsets, offsets[row] + words.length - 1) + 1;
    }
    if (row < code.count) pieces.push(code.words(row).with(0, (BULK_HEAD << 16) | code.opcode(row++)));
  }
  return pieces.map(bytesOf);
}
