// Drives assembly/disassemble.ts. InstructionWriter writes whatever the kernel has no plan for, and so defines the text.
import { bytesOf } from "../base/bytes.js";
import type { InstructionTable } from "../code/table.js";
import { opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import { SOURCE } from "../scan/disassemble.generated.js";
import { type EngineName, type Kernel, startKernel } from "../scan/kernel.js";
import {
  DECIDERS_AT,
  NAMES_AT,
  PLANS_AT,
  Slot,
  STOP_ROWS_AT,
  STOP_WORD_AT,
  TEXT_AT,
  WINDOW_AT,
  WINDOW_WORDS,
} from "../scan/kernel-protocol.js";
import { decidersOf, type ShapeExports, Shapes } from "../scan/shapes.js";
import type { InstructionWriter } from "./instruction-writer.js";
import type { TextBuffer } from "./text-buffer.js";

interface Exports extends ShapeExports {
  prepare(): void;
  write(from: number, to: number, namedIds: number): number;
}

const TYPE_WORD = 1;
/** Text that is longer is a chunk of its own, which saves a copy. */
const LONGEST_GATHERED = 4096;
const KEPT_KERNEL_BYTES = 1 << 22;

const spares = new Map<EngineName, Kernel<Exports>>();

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

/** With no shapes taught. V8 runs a second JS kernel at half the speed of the first, so one is kept between uses. */
function takeKernel(engine: EngineName, bytes: number): Kernel<Exports> {
  const spare = spares.get(engine);
  if (spare && bytes <= KEPT_KERNEL_BYTES) {
    spares.delete(engine);
    spare.bytes.fill(0, DECIDERS_AT, PLANS_AT);
    return spare;
  }
  const kernel = startKernel<Exports>(SOURCE, engine, Math.max(bytes, KEPT_KERNEL_BYTES));
  kernel.exports.prepare();
  return kernel;
}

/** Starts the kernel with the names in its memory; null if their ids are too sparse for a table. */
function startWithNames(
  code: InstructionTable,
  names: Map<number, string>,
): [Kernel<Exports>, namedIds: number] | null {
  let namedIds = 0;
  let nameBytes = 0;
  for (const [id, name] of names) {
    namedIds = Math.max(namedIds, id + 1);
    nameBytes += (name.length + 7) & ~3;
  }
  let next = NAMES_AT + 4 * namedIds;
  if (namedIds > 8 * code.count + 1024 || next + nameBytes > 2 ** 30) return null;
  const kernel = takeKernel(code.engine, next + nameBytes + 16);
  kernel.bytes.fill(0, NAMES_AT, next);
  const { bytes, words } = kernel;
  for (const [id, name] of names) {
    words[NAMES_AT / 4 + id] = next;
    words[next / 4] = name.length;
    for (let at = 0; at < name.length; at++) bytes[next + 4 + at] = name.charCodeAt(at);
    next += (name.length + 7) & ~3;
  }
  return [kernel, namedIds];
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
  const started = startWithNames(code, writer.names ?? new Map());
  if (!started) return false;
  const [kernel, namedIds] = started;
  const { exports, bytes, words } = kernel;
  const shapes = new Shapes(kernel);
  for (let row = 0; row < code.count; ) {
    const window = code.stretch(row, WINDOW_WORDS);
    words.set(window, WINDOW_AT / 4);
    for (let at = 0; at < window.length; ) {
      const written = exports.write(at, window.length, namedIds);
      at = words[STOP_WORD_AT / 4];
      row += words[STOP_ROWS_AT / 4];
      if (written > LONGEST_GATHERED) {
        if (out.length > 0) yield out.take();
        yield bytes.subarray(TEXT_AT, TEXT_AT + written);
      } else if (written > 0) out.append(bytes, TEXT_AT, written);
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
  if (bytes.length === KEPT_KERNEL_BYTES) spares.set(code.engine, kernel);
  return true;
}
