// Disassembles a whole module in the kernel. InstructionWriter writes whatever the kernel leaves, and so defines the text.

import type { IndexedCode } from "../../core/code/indexed-code.js";
import { piecesOf } from "../../core/code/pieces.js";
import { Tag } from "../../core/grammar/tags.js";
import { DisassemblyKernel } from "../../core/scan/disassembly-kernel.js";
import type { InstructionWriter } from "./instruction-writer.js";
import type { TextBuffer } from "./text-buffer.js";

/** Text that is longer is a chunk of its own, which saves a copy. */
const LONGEST_GATHERED = 4096;

/** Writes every row, yielding whenever `out` is full. Each chunk overwrites the last. */
export function* writeAllRows(
  code: IndexedCode,
  writer: InstructionWriter,
  out: TextBuffer,
): Generator<Uint8Array<ArrayBuffer>> {
  const kernel = new DisassemblyKernel(
    code.engine,
    piecesOf(code),
    writer.names ?? new Map(),
    code.rowsTagged(Tag.Bulk),
  );
  for (let row = 0; row < code.count; ) {
    const { text, next } = kernel.write(row);
    if (text.length > LONGEST_GATHERED) {
      if (out.length > 0) yield out.take();
      yield text;
    } else if (text.length > 0) out.append(text, 0, text.length);
    else {
      writer.write(row, code.allWords(row) ?? code.words(row));
      out.endLine();
    }
    row = Math.max(next, row + 1);
    if (out.isFull) yield out.take();
  }
  kernel.release();
}
