import { concat } from "../../core/base/bytes.js";
import { cached } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import { Debug } from "../../core/grammar/tags.js";
import type { ShaderInfo } from "../../core/shader/shader-info.js";
import type { Checker } from "./checker.js";

const LONGEST_TEXT = 2 ** 26;
const REFUSED = "spirv-val and spirv-opt refuse that";
/** The records whose line spirv-val holds to their source's text. */
const HELD_TO_TEXT = [
  Debug.Line,
  Debug.Typedef,
  Debug.TypeEnum,
  Debug.TypeComposite,
  Debug.TypeMember,
  Debug.TypeTemplateParameter,
  Debug.Function,
  Debug.FunctionDeclaration,
  Debug.LexicalBlock,
  Debug.LocalVariable,
  Debug.GlobalVariable,
];

const [LINE_FEED, RETURN] = [10, 13];

/** In bytes. What follows the last line end counts as a line here, even if it is empty. */
function lineLengths(text: Uint8Array): number[] {
  const lengths = [0];
  for (let at = 0; at < text.length; at++) {
    if (text[at] !== LINE_FEED && text[at] !== RETURN) lengths[lengths.length - 1]++;
    else if (text[at] === RETURN || text[at - 1] !== RETURN) lengths.push(0);
  }
  return lengths;
}

/** Holds lines and columns to the embedded text. */
export class TextRules {
  /** By declaration, and by the pieces of its text. */
  private readonly lengths = new Map<number | string, number[] | null>();
  private readonly textDeclarations = new Map<string, number>();
  /** Sources can share one long string, so only so much is read in all. */
  private budget = LONGEST_TEXT;

  constructor(
    private readonly checker: Checker,
    private readonly shader: ShaderInfo,
  ) {}

  /** Counts as spirv-val does: in bytes, and with no regard for `#line`. False after a report. */
  checkColumn(row: number, source: number, line: number, column: number): boolean {
    if (column < 2) return true;
    const length = this.lengthsOf(source)?.[line - 1];
    if (length === undefined || column <= length + 1) return true;
    const fault = `column ${column} is past the end of line ${line}, which has ${length} bytes`;
    this.checker.error(row, "column-outside-text", `${fault}; ${REFUSED}`);
    return false;
  }

  /** `source` is the row of a DebugSource or an OpString. */
  checkLine(row: number, source: number, line: number): void {
    const { checker } = this;
    const { records, sources, sourceLines } = this.shader;
    const file = records.fileName(source);
    // Line 0 is no line.
    if (line === 0 || file === null || !sources.text(file)) return;
    // spirv-val holds only the non-semantic set to its text, and knows nothing of `#line`.
    const nonSemantic = checker.code.setOf(row)?.nonSemantic;
    const isHeld = nonSemantic && HELD_TO_TEXT.includes(checker.code.tags[row]);
    const lengths = (isHeld && this.lengthsOf(source)) || [];
    const count = lengths.length - (lengths.at(-1) === 0 ? 1 : 0);
    const isMissing = !sourceLines.has(file, line);
    const isCertain = isMissing && nonSemantic && sourceLines.isPlain(file);
    if (!isCertain && count > 0 && line > count) {
      const fault = `line ${line} is past the ${count} lines of ${clip(file)}`;
      checker.error(row, "line-outside-text", `${fault}; ${REFUSED}, whatever #line says`);
    } else if (isMissing) {
      const fault = `line ${line} lies outside the text of ${clip(file)}`;
      checker.error(row, "line-outside-text", fault, isCertain ? "error" : "warning");
    }
  }

  /** -1 if the file has no text. A checksum in place of the text is none. */
  private textDeclaration(file: string): number {
    const { sources } = this.shader;
    return cached(this.textDeclarations, file, () => (sources.hasText(file) ? sources.textDeclaration(file) : -1));
  }

  /** Of a DebugSource's own text. */
  private lengthsOf(source: number): number[] | null {
    const { records } = this.shader;
    const hasText =
      records.code.tag(source) === Debug.Source && this.textDeclaration(records.fileName(source) ?? "") >= 0;
    return hasText ? this.measure(source) : null;
  }

  private measure(declaration: number): number[] | null {
    const { records, sources } = this.shader;
    return cached(this.lengths, declaration, () => {
      const pieces = sources.pieces(declaration);
      return cached(this.lengths, pieces.join(), () => {
        for (const [piece] of pieces) this.budget -= 4 * records.code.length(piece);
        if (pieces.length === 0 || this.budget < 0) return null;
        return lineLengths(concat(pieces.map(([piece, word]) => records.code.stringBytes(piece, word))));
      });
    });
  }
}
