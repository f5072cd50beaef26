import { concat, decodeUtf8 } from "../../core/base/bytes.js";
import { sum } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND, SourceWord } from "../../core/grammar/sets.js";
import type { SpirvModule } from "../../model/module.js";

interface Declaration {
  file: string | null;
  pieces: Uint8Array[];
}

function declarationsOf(module: SpirvModule): Declaration[] {
  const { code } = module;
  const declarations: Declaration[] = [];
  for (const row of code.rowsWith(Op.Source, Op.SourceContinued)) {
    const starts = code.opcode(row) === Op.Source;
    if (starts) declarations.push({ file: code.string(code.word(row, SourceWord.File)), pieces: [] });
    declarations.at(-1)?.pieces.push(code.stringBytes(row, starts ? SourceWord.Text : 1));
  }
  for (const { id, name, operands } of module.records()) {
    if (name === "DebugSource")
      declarations.push({ file: code.string(code.word(code.rowOf(id), FIRST_OPERAND)), pieces: [] });
    else if (name !== "DebugSourceContinued") continue;
    const row = code.rowOf(operands.find((operand) => operand.name === "Text")?.id ?? 0);
    if (code.opcode(row) === Op.String) declarations.at(-1)?.pieces.push(code.stringBytes(row, 2));
  }
  return declarations;
}

/** The pieces that make up `text`, joined; null if they spell something else. */
function spelling(pieces: Uint8Array[], text: string): Uint8Array | null {
  // Continuations can repeat one long string, and no character takes more than three bytes for each of its units.
  if (sum(pieces.map((piece) => piece.length)) > 3 * text.length) return null;
  const bytes = concat(pieces);
  return decodeUtf8(bytes) === text ? bytes : null;
}

/** The bytes of each embedded source, by file name, as the compiler stored them: they need not be UTF-8. */
export function extractSources(module: SpirvModule): Map<string, Uint8Array> {
  const sources = new Map<string, Uint8Array>();
  const inexact = new Map<string | null, string>();
  for (const { file, text } of module.sources) {
    if (text !== null) sources.set(file, new TextEncoder().encode(text));
    if (text?.includes("\uFFFD")) inexact.set(file, text);
  }
  for (const { file, pieces } of inexact.size > 0 ? declarationsOf(module) : []) {
    const bytes = spelling(pieces, inexact.get(file) ?? "");
    if (file !== null && bytes && inexact.delete(file)) sources.set(file, bytes);
  }
  return sources;
}
