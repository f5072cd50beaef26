import { decodeUtf8 } from "../../core/base/bytes.js";
import { addTo } from "../../core/base/collections.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND, OPENCL_DEBUG_SET, SHADER_SET, SourceWord, setNamed } from "../../core/grammar/sets.js";
import { changedSource, hasChecksum } from "../../core/sources/checksums.js";
import { SourceLines, splitLines } from "../../core/sources/source-lines.js";
import type { SpirvModule } from "../../model/module.js";
import type { RecordOperand } from "../../model/raw-record.js";
import type { Editor } from "../edit/editor.js";
import { sweep } from "../edit/sweep.js";
import { languageNumber, ShaderRecord, textPieces } from "./source-text.js";

/** Gives a file's text, or null if it cannot be had. */
export type SourceReader = (file: string, module: SpirvModule) => string | Uint8Array | null | undefined;

interface Mention {
  line: number;
  column: number;
}

/** The file that an id stands for: an OpString's text, or a DebugSource's. */
function fileOf({ code }: Editor, id: number): string | null {
  const row = code.rowOf(id);
  return code.string(code.isDebug(row) && code.opName(row) === "DebugSource" ? code.word(row, FIRST_OPERAND) : id);
}

/** The places that debug info points to, by file. */
function mentionsByFile(editor: Editor): Map<string | null, Mention[]> {
  const { module, code } = editor;
  const mentions = new Map<string | null, Mention[]>();
  const add = (source: number, line: unknown, column: unknown): void => {
    if (typeof line === "number" && line > 0)
      addTo(mentions, fileOf(editor, source), { line, column: Number(column ?? 0) });
  };
  for (const row of code.rowsWith(Op.Line)) add(code.word(row, 1), code.word(row, 2), code.word(row, 3));
  for (const { operands } of module.records()) {
    const named = (name: string): RecordOperand | undefined => operands.find((operand) => operand.name === name);
    for (const suffix of ["", " Start", " End"])
      add(named("Source")?.id ?? 0, named(`Line${suffix}`)?.value, named(`Column${suffix}`)?.value);
  }
  return mentions;
}

/** The OpSource and DebugSource rows of each file. */
function declarationsByFile({ code }: Editor): Map<string | null, number[]> {
  const declarations = new Map<string | null, number[]>();
  for (const row of code.rowsWith(Op.Source)) addTo(declarations, code.string(code.word(row, SourceWord.File)), row);
  for (const row of code.recordRows("shader", "DebugSource"))
    addTo(declarations, code.string(code.word(row, FIRST_OPERAND)), row);
  return declarations;
}

/** Whether spirv-val, which knows nothing of `#line`, would find every place in the text. Throws if the text is another file's. */
function fitsAsItStands(file: string, text: string, mentions: Mention[]): boolean {
  const lines = splitLines(text);
  const sourceLines = new SourceLines(
    () => [file],
    (name) => (name === file ? text : null),
  );
  const outside = mentions.find(({ line }) => line > lines.length && !sourceLines.has(file, line));
  if (outside) {
    throw new SpirvError(
      "cannot-write",
      `${clip(file)} has no line ${outside.line}, so it is not the text that was compiled`,
    );
  }
  return mentions.every(({ line, column }) => column <= (lines[line - 1]?.length ?? -2) + 1);
}

/** Gives text to each file that the module names and has no text for. Returns the files that got some. */
export function embedInModule(editor: Editor, read: SourceReader, onWarning?: (message: string) => void): string[] {
  const { code, module } = editor;
  const declarations = declarationsByFile(editor);
  const [firstOpSource = -1] = code.rowsWith(Op.Source);
  const mentions = mentionsByFile(editor);
  const fileIds = new Map(code.rowsWith(Op.String).map((row) => [code.string(code.ids[row]), code.ids[row]]));
  const embedded: string[] = [];

  const intoDebugSource = (row: number, [first, ...rest]: Uint8Array[]): void => {
    const [type, id, set, number, file] = code.words(row, 1);
    const place = editor.replace({ row });
    place.define(id, "OpExtInst", type, set, number, file, editor.add("OpString", first));
    for (const piece of rest)
      place.add("OpExtInst", type, set, ShaderRecord.SourceContinued, editor.add("OpString", piece));
  };
  const intoOpSource = (file: string, row: number | undefined, [first, ...rest]: Uint8Array[]): void => {
    const like = row ?? firstOpSource;
    const language =
      like < 0 ? languageNumber(module.units[0]?.language ?? "Unknown") : code.word(like, SourceWord.Language);
    const name = row === undefined ? (fileIds.get(file) ?? 0) : code.word(row, SourceWord.File);
    const place = row === undefined ? editor : editor.replace({ row });
    place.add("OpSource", language, code.word(like, SourceWord.Version), name, first);
    for (const piece of rest) place.add("OpSourceContinued", piece);
  };

  for (const { file, text: present, checksum } of module.sources) {
    const rows = declarations.get(file) ?? [];
    const text = present ? null : read(file, module);
    if (text === null || text === undefined || text.length === 0) continue;
    if (hasChecksum(typeof text === "string" ? new TextEncoder().encode(text) : text, checksum) === false) {
      onWarning?.(changedSource(file, checksum));
      continue;
    }
    const pieces = textPieces(text, file);
    const fits = fitsAsItStands(file, typeof text === "string" ? text : decodeUtf8(text), mentions.get(file) ?? []);
    const takesText = (row: number): boolean => {
      const set = setNamed(code.setName(row) ?? "");
      const holdsChecksum = !!code.string(code.word(row, FIRST_OPERAND + 1));
      return fits && !holdsChecksum && (set === SHADER_SET || (set === OPENCL_DEBUG_SET && pieces.length === 1));
    };
    const debugSources = rows.filter(takesText);
    const opSource = rows.find((row) => code.opcode(row) === Op.Source);
    for (const row of debugSources) intoDebugSource(row, pieces);
    // Readers take a file's first text, so an empty one that comes earlier must be replaced too.
    if (debugSources.length === 0 || (opSource !== undefined && code.length(opSource) > SourceWord.Text))
      intoOpSource(file, opSource, pieces);
    embedded.push(file);
  }
  if (embedded.length > 0) sweep(editor);
  return embedded;
}
