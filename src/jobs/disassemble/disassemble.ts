import { clip, SpirvError } from "../../core/base/errors.js";
import { COMPOSITE_CONSTANTS } from "../../core/grammar/opcode-table.js";
import { producerName } from "../../core/grammar/producers.js";
import { accessAt } from "../../model/accesses.js";
import type { SpirvModule } from "../../model/module.js";
import { search } from "../../model/search.js";
import { accessText, describeLocation, type LineQuoter } from "../text/describe.js";
import { printable } from "../text/printable.js";
import { friendlyNames } from "./friendly-names.js";
import { InstructionWriter } from "./instruction-writer.js";
import { writeAllRows } from "./kernel-writer.js";
import { rowsAround, rowsBesideSource, rowsOfFunction } from "./selection.js";
import { TextBuffer } from "./text-buffer.js";

/** Options for `disassemble`. */
export interface DisassembleOptions {
  /** Keep the ids' numbers, in place of names such as `%color` and `%v4float`. */
  rawId?: boolean;
  /** Put source lines, inlined callers or layers between the instructions, as comments, and hide the debug records. */
  source?: boolean;
  /** With `source`: gives a line's text. By default, it is the embedded text. */
  quote?: LineQuoter;
  /** Only the function or graph of this name, entry point or id. */
  function?: string;
  /** Only what `search` gives for this text, marked, with its neighbours. */
  around?: string;
  /** With `around`: how many instructions to show on each side. 8 by default. */
  context?: number;
  /** Let each chunk overwrite the one before. That is faster, for a caller that is done with one before it takes the next. */
  reuseChunks?: boolean;
}

/** For fewer instructions, starting a kernel costs more than it saves. */
const LEAST_KERNEL_ROWS = 4096;

/** Which rows are shown, where not all are; and which of them were asked for. */
function select(module: SpirvModule, options: DisassembleOptions): { shown: Uint8Array | null; marked: Set<number> } {
  const { code } = module;
  let shown = options.source ? rowsBesideSource(code) : null;
  if (options.function !== undefined) {
    const visible = shown;
    shown = rowsOfFunction(module, options.function).map((isIn, row) => isIn & (visible?.[row] ?? 1));
    if (!shown.includes(1))
      throw new SpirvError("no-match", `there is no function or graph "${clip(options.function)}"`);
  }
  if (options.around === undefined) return { shown, marked: new Set() };
  const rows = search(module, options.around).map((location) => module.rowOf(location));
  const marked = new Set(rows.filter((row) => options.function === undefined || shown?.[row] === 1));
  if (marked.size === 0) throw new SpirvError("no-match", `nothing matches "${clip(options.around)}"`);
  return { shown: rowsAround(marked, shown ?? new Uint8Array(code.count).fill(1), options.context ?? 8), marked };
}

/** Gives the comment lines that go above a row: its place, whenever that differs from the last one's. */
function sourceNotes(module: SpirvModule, quote: LineQuoter): (row: number, afterGap: boolean) => string {
  let last = "";
  return (row, afterGap) => {
    const isCode = module.code.isExecutable(row);
    const location = isCode ? module.lookupRow(row) : undefined;
    if (afterGap || !module.code.bodyAt(row + 1)) last = "";
    if (!location) return "";
    const hasPlace = location.line !== null || location.layer !== null;
    const lines = hasPlace ? describeLocation({ ...location, column: null }, quote) : ["no location"];
    const notes = lines.map((line) => `; ${printable(line)}\n`).join("");
    const isNews = notes !== last && (hasPlace || last !== "");
    if (isNews) last = notes;
    return isNews ? notes : "";
  };
}

function* chunksOf(
  module: SpirvModule,
  options: DisassembleOptions,
  { shown, marked }: ReturnType<typeof select>,
): Generator<Uint8Array<ArrayBuffer>> {
  const { code } = module;
  const out = new TextBuffer();
  const writer = new InstructionWriter(code, out, options.rawId ? null : friendlyNames(code, true));
  const notesOf =
    options.source && sourceNotes(module, options.quote ?? ((file, line) => module.sourceLine(file, line)));
  const isExcerpt = options.function !== undefined || options.around !== undefined;
  const producer = producerName(module.generator) ?? "Khronos";
  if (!isExcerpt)
    out.text(
      `; SPIR-V\n; Version: ${module.version}\n; Generator: ${producer}; ${module.generator & 0xffff}\n; Bound: ${module.bound}\n; Schema: 0\n`,
    );

  const isWritten = shown === null && code.count >= LEAST_KERNEL_ROWS;
  if (isWritten) yield* writeAllRows(module.resolver.code, writer, out);
  let gap: "before" | "none" | "open" = "before";
  for (let row = 0; !isWritten && row < code.count; row++) {
    if (shown?.[row] === 0) {
      if (isExcerpt && gap === "none" && !code.isDebug(row)) gap = "open";
      continue;
    }
    if (gap === "open") out.text("; …\n");
    if (notesOf) out.text(notesOf(row, gap === "open"));
    gap = "none";
    writer.write(row, code.allWords(row) ?? code.words(row));
    const access = notesOf && code.isExecutable(row) ? accessAt(module, code.offsetOf(row)) : null;
    if (access || marked.has(row))
      out.text(`  ;${marked.has(row) ? " <==" : ""}${access ? ` ${printable(accessText(access))}` : ""}`);
    out.endLine();
    if (out.isFull) yield out.take();
  }
  if (out.length > 0) yield out.take();
}

function* copiesOf(chunks: Iterable<Uint8Array>): Generator<Uint8Array<ArrayBuffer>> {
  for (const chunk of chunks) yield chunk.slice();
}

/**
 * SPIR-V assembly that `spirv-as` takes, as chunks of UTF-8 that are made as they are asked for.
 * A module from a stream or a file must have been decoded with `keepConstants`, if it has long constants.
 */
export function disassemble(module: SpirvModule, options: DisassembleOptions = {}): Generator<Uint8Array<ArrayBuffer>> {
  const { code } = module;
  const selection = select(module, options);
  for (const row of code.rowsWith(...COMPOSITE_CONSTANTS)) {
    if (code.length(row) !== 3 || selection.shown?.[row] === 0 || code.allWords(row)) continue;
    const message = `the members of constant %${code.ids[row]} were dropped: decode with the option "keepConstants"`;
    throw new SpirvError("constants-dropped", message, module.offset + code.offsetOf(row));
  }
  const chunks = chunksOf(module, options, selection);
  return options.reuseChunks ? chunks : copiesOf(chunks);
}
