import { swapWords } from "../../core/base/bytes.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND, SourceWord } from "../../core/grammar/sets.js";
import { BLANK_ID, debugIdRows, debugIdSpan, debugIdText, newDebugId } from "../../symbols/sidecar/debug-id.js";
import type { Editor } from "../edit/editor.js";
import { stringWords } from "../edit/encode.js";
import { endOf, Section } from "../edit/layout.js";
import type { Built, Splice } from "../edit/splice.js";
import { sweep } from "../edit/sweep.js";
import { removeReflection } from "./reflection.js";

/** They lead from a stripped module to its debug twin. */
const KEPT_RECORDS = ["DebugBuildIdentifier", "DebugStoragePath"];
/** Unknown, ESSL and GLSL are what a driver assumes when it is not told. */
const LAST_DEFAULT_LANGUAGE = 2;

/** Drivers act on the language, as Mesa does for HLSL's discard. So each stretch of one language leaves a bare OpSource. */
function keepLanguages(editor: Editor): void {
  const { code } = editor;
  const language = (row: number): number => code.word(row, SourceWord.Language);
  if (code.rowsWith(Op.Source).every((row) => language(row) <= LAST_DEFAULT_LANGUAGE)) return;

  const stretches: { start: number; source: number; end: number }[] = [];
  for (const row of code.rowsWith(Op.Source, Op.SourceContinued)) {
    const isSource = code.opcode(row) === Op.Source;
    let stretch = stretches.at(-1);
    if (isSource && (!stretch || language(stretch.source) !== language(row))) {
      stretch = { start: row, source: row, end: row };
      stretches.push(stretch);
    }
    if (!stretch) continue;
    stretch.end = row + 1;
    if (isSource) stretch.source = row;
  }
  for (const { start, source, end } of stretches) {
    if (end === start + 1 && code.length(start) <= SourceWord.File) editor.splice.removed[start] = 0;
    // After the originals, so that with a sidecar they still come first, and `unstrip` knows it for ours.
    else editor.at(end).add("OpSource", language(source), code.word(source, SourceWord.Version));
  }
}

function removeDebugRows({ code, removed }: Splice): void {
  for (let row = 0; row < removed.length; row++) if (code.isDebug(row)) removed[row] = 1;
}

/** Removes a module's debug info, and whatever only it used. */
export function stripModule(editor: Editor, { reflection, keeps }: { reflection?: boolean; keeps: boolean }): void {
  const { code, removed } = editor.splice;
  removeDebugRows(editor.splice);
  // A string may be another set's, as a format for debug printf is, so the sweep decides.
  const strings = code.rowsWith(Op.String);
  for (const row of strings) removed[row] = 0;
  for (const row of KEPT_RECORDS.flatMap((name) => code.recordRows("shader", name))) {
    removed[row] = 0;
    for (const id of code.words(row, FIRST_OPERAND))
      if (code.opName(code.rowOf(id)) === "DebugInfoNone") removed[code.rowOf(id)] = 0;
  }
  const ids = debugIdRows(code);
  for (const row of ids) removed[row] = 0;
  if (reflection) removeReflection(editor.splice);
  sweep(editor, code.rowsWith(Op.ExtInstImport).concat(strings));
  keepLanguages(editor);
  // An earlier id does not stand for the debug info that is being kept now.
  if (keeps && removed.includes(1)) for (const row of ids) removed[row] = 1;
}

/** Finishes a stripped module, with a debug id. */
export function buildWithDebugId(
  editor: Editor,
  original: Uint8Array,
  artifactPaths: Uint8Array,
): Built & { debugId: string } {
  editor.at(endOf(editor.code, Section.Strings)).add("OpSourceExtension", debugIdText(BLANK_ID));
  const built = editor.build();
  const { bytes } = built;
  const debugId = newDebugId(original, [bytes, artifactPaths]);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  if (editor.splice.bigEndian) swapWords(words);
  words.set(stringWords(debugIdText(debugId)), debugIdSpan(words)[0] + 1);
  if (editor.splice.bigEndian) swapWords(words);
  return { ...built, debugId };
}
