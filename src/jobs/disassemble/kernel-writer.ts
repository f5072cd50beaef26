// Disassembles a whole module in the kernel. InstructionWriter writes whatever the kernel has no plan for, and so defines the text.

import { bytesOf } from "../../core/base/bytes.js";
import type { InstructionTable } from "../../core/code/table.js";
import { opcodeName } from "../../core/grammar/names.js";
import { Op } from "../../core/grammar/op.generated.js";
import { DisassemblyKernel } from "../../core/scan/disassembly-kernel.js";
import { Slot, WINDOW_WORDS } from "../../core/scan/kernel-protocol.js";
import { decidersOf } from "../../core/scan/shapes.js";
import type { InstructionWriter } from "./instruction-writer.js";
import type { TextBuffer } from "./text-buffer.js";

const TYPE_WORD = 1;
/** Text that is longer is a chunk of its own, which saves a copy. */
const LONGEST_GATHERED = 4096;

function stepWords(slot: Slot, position: number, text: string): number[] {
  const words = new Uint32Array(Math.ceil(text.length / 4));
  new TextEncoder().encodeInto(text, bytesOf(words));
  return [slot | (position << 8) | (text.length << 16), ...words];
}

/** The plan for every instruction shaped like the one that `writer` wrote last; null if it cannot have one. */
function planFor(
  code: InstructionTable,
  writer: InstructionWriter,
  row: number,
): { deciders: number[]; plan: number[] } | null {
  const { count, kinds, starts, words } = writer.spans;
  let text = opcodeName(words[0] & 0xffff);
  const deciders = decidersOf(writer.spans);
  if (!deciders || /^Op\d/.test(text)) return null;
  const plan = [0];
  const add = (slot: Slot, position: number, before: string): void => {
    plan.push(...stepWords(slot, position, text + before));
    text = slot === Slot.Text ? '"' : "";
  };
  for (let at = 0; at < count; at++) {
    const [kind, word] = [kinds[at], starts[at]];
    if (kind === "result") plan[0] = word;
    else if (kind === "id" || kind === "type") add(Slot.Id, word, " %");
    else if (kind === "integer") add(Slot.Unsigned, word, " ");
    else if (kind === "string" && at === count - 1) add(Slot.Text, word, ' "');
    else if (kind === "constant") {
      const type = code.typeRow(row);
      const isInt32 = code.opcode(type) === Op.TypeInt && code.word(type, 2) === 32 && words.length === word + 1;
      if (!isInt32) return null;
      deciders.push(TYPE_WORD);
      add(code.word(type, 3) === 1 ? Slot.Signed : Slot.Unsigned, word, " ");
    } else {
      const token = writer.nameOfOperand(row, at);
      if (!token) return null;
      text += ` ${token}`;
    }
  }
  add(Slot.End, 0, "\n");
  return { deciders, plan };
}

/**
 * Writes every row, yielding whenever `out` is full. Each chunk overwrites the last.
 * Returns false, having written nothing, if the kernel cannot be used.
 */
export function* writeAllRows(
  code: InstructionTable,
  writer: InstructionWriter,
  out: TextBuffer,
): Generator<Uint8Array<ArrayBuffer>, boolean> {
  const kernel = DisassemblyKernel.start(code.engine, writer.names ?? new Map(), 8 * code.count + 1024);
  if (!kernel) return false;
  const { shapes } = kernel;
  for (let row = 0; row < code.count; ) {
    const window = code.stretch(row, WINDOW_WORDS);
    kernel.load(window);
    for (let at = 0; at < window.length; ) {
      const { word, rows, text } = kernel.write(at, window.length);
      at = word;
      row += rows;
      if (text.length > LONGEST_GATHERED) {
        if (out.length > 0) yield out.take();
        yield text;
      } else if (text.length > 0) out.append(text, 0, text.length);
      else {
        const end = at + (window[at] >>> 16);
        writer.write(row, window.subarray(at, end));
        out.endLine();
        const lesson = shapes.wants(at) && planFor(code, writer, row);
        if (lesson) shapes.teach(at, lesson.deciders, lesson.plan);
        at = end;
        row++;
      }
      if (out.isFull) yield out.take();
    }
  }
  kernel.release();
  return true;
}
