import { decodeUtf8 } from "../bytes.js";
import { addTo } from "../collections.js";
import { clip, SpirvError } from "../errors.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND, OPENCL_DEBUG_SET, SHADER_SET, setNamed } from "../grammar/sets.js";
import { Tag } from "../scan/protocol.js";
import { Debug, LAST_TAG } from "../shader/records.js";
import { SourceLines, splitLines } from "../shader/source-lines.js";
import { SourceWord } from "../shader/sources.js";
import { Declarations } from "./declarations.js";
import { type Editor, instruction, Section, stringWords } from "./editor.js";
import { languageNumber, recordNumber, textPieces } from "./source-text.js";
import { sweep } from "./sweep.js";

/** Gives a file's text, or null if it cannot be had. */
export type SourceReader = (file: string) => string | Uint8Array | null | undefined;

interface Mention {
  line: number;
  column: number;
}

/** The places that debug info points to, by file. */
function mentionsByFile({ module, code }: Editor): Map<string | null, Mention[]> {
  const { records, lines } = module.resolver.shader;
  const mentions = new Map<string | null, Mention[]>();
  for (const row of [...code.rowsTagged(Tag.Line), ...code.rowsTagged(Tag.ShaderRecord, LAST_TAG)]) {
    const stated = code.tags[row] === Tag.Line || code.tags[row] === Debug.Line ? lines.statedBy(row) : null;
    const add = (line: number | null, column: number | null): void => {
      if (line) addTo(mentions, stated?.file ?? records.fileOf(row), { line, column: column ?? 0 });
    };
    add(stated?.line ?? records.number(row, "Line"), stated?.column ?? records.number(row, "Column"));
    if (stated) add(stated.endLine, stated.endColumn);
  }
  return mentions;
}

/** Whether spirv-val, which knows nothing of `#line`, would find every place in the text. Throws if the text is another file's. */
function fitsAsItStands(file: string, text: string, mentions: Mention[]): boolean {
  const lines = splitLines(text);
  const sourceLines = new SourceLines(
    () => [file],
    (name) => (name === file ? text : null),
  );
  const outside = mentions.find(({ line }) => line > lines.length && !sourceLines.locate(file, line));
  if (outside) {
    throw new SpirvError(
      "cannot-write",
      `${clip(file)} has no line ${outside.line}, so it is not the text that was compiled`,
    );
  }
  return mentions.every(({ line, column }) => column <= (lines[line - 1]?.length ?? -2) + 1);
}

/** Gives text to each file that the module names and has no text for. Returns the files that got some. */
export function embedInModule(editor: Editor, read: SourceReader): string[] {
  const { code, module } = editor;
  const { sources, records } = module.resolver.shader;
  const declare = new Declarations(editor);
  const mentions = mentionsByFile(editor);
  const fileIds = new Map(code.rowsTagged(Tag.String).map((row) => [module.resolver.strings.at(row), code.ids[row]]));
  const embedded: string[] = [];

  const intoDebugSource = (row: number, [first, ...rest]: Uint8Array[]): void => {
    const [type, id, set, number, file] = code.words(row, 1);
    const continued = (piece: Uint8Array): number[] => [
      type,
      editor.newId(),
      set,
      recordNumber(Debug.SourceContinued),
      declare.newString(piece),
    ];
    const operands = [[type, id, set, number, file, declare.newString(first)], ...rest.map(continued)];
    editor.replace(
      row,
      operands.map((each) => instruction(Op.ExtInst, each)),
    );
  };
  const intoOpSource = (file: string, row: number | undefined, [first, ...rest]: Uint8Array[]): void => {
    const like = row ?? code.tags.indexOf(Tag.Source);
    const language =
      like < 0 ? languageNumber(module.units[0]?.language ?? "Unknown") : code.word(like, SourceWord.Language);
    const head = [
      language,
      code.word(like, SourceWord.Version),
      row === undefined ? (fileIds.get(file) ?? 0) : code.word(row, SourceWord.File),
    ];
    const parts: [Op, number[]][] = [[Op.Source, head.concat(stringWords(first))]];
    for (const piece of rest) parts.push([Op.SourceContinued, stringWords(piece)]);
    if (row === undefined) for (const [opcode, operands] of parts) editor.append(Section.Strings, opcode, operands);
    else
      editor.replace(
        row,
        parts.map(([opcode, operands]) => instruction(opcode, operands)),
      );
  };

  for (const [file, rows] of sources.declarations) {
    const text = sources.text(file) ? null : read(file);
    if (text === null || text === undefined || text.length === 0) continue;
    const pieces = textPieces(text, file);
    const fits = fitsAsItStands(file, typeof text === "string" ? text : decodeUtf8(text), mentions.get(file) ?? []);
    const takesText = (row: number): boolean => {
      // By name, since the reader's bundle has set objects of its own.
      const set = setNamed(code.setOf(row)?.name ?? "");
      const holdsChecksum = code.length(row) > FIRST_OPERAND + 1 && !!records.text(row, "Text");
      return fits && !holdsChecksum && (set === SHADER_SET || (set === OPENCL_DEBUG_SET && pieces.length === 1));
    };
    const debugSources = rows.filter(takesText);
    const opSource = rows.find((row) => code.tags[row] === Tag.Source);
    for (const row of debugSources) intoDebugSource(row, pieces);
    // Readers take a file's first text, so an empty one that comes earlier must be replaced too.
    if (debugSources.length === 0 || (opSource !== undefined && sources.pieces(opSource).length > 0))
      intoOpSource(file, opSource, pieces);
    embedded.push(file);
  }
  if (embedded.length > 0) sweep(editor);
  return embedded;
}
