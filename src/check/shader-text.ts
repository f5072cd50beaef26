import { concat } from "../base/bytes.js";
import { cached } from "../base/collections.js";
import { clip } from "../base/errors.js";
import { Debug } from "../grammar/tags.js";
import type { ShaderInfo } from "../shader/shader-info.js";
import type { Checker } from "./checker.js";

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];
const LONGEST_TEXT = 2 ** 26;
const REFUSED = "spirv-val and spirv-opt refuse that";
/** Errs towards yes. */
const MAY_RENUMBER = /#[ \t]*(?:line|\d)/;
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

/** How many lines a text is sure to have, numbered as they stand. It is much cheaper than splitting the text. */
function sureLines(text: string): number {
  if (MAY_RENUMBER.test(text)) return 0;
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The lengths of a text's lines, measured only as far as they are asked for. */
class LineLengths {
  private readonly lengths: number[] = [];
  private start = 0;

  constructor(private readonly text: Uint8Array) {}

  /** What follows the last line end counts as a line here, even if it is empty. */
  of(line: number): number | undefined {
    const { text, lengths } = this;
    while (lengths.length < line && this.start <= text.length) {
      let end = this.start;
      while (end < text.length && text[end] !== LINE_FEED && text[end] !== CARRIAGE_RETURN) end++;
      lengths.push(end - this.start);
      this.start = end + (text[end] === CARRIAGE_RETURN && text[end + 1] === LINE_FEED ? 2 : 1);
    }
    return lengths[line - 1];
  }

  get count(): number {
    this.of(Infinity);
    return this.lengths.length - (this.lengths.at(-1) === 0 ? 1 : 0);
  }
}

/** Holds lines and columns to the embedded text. */
export class TextRules {
  private readonly lengths = new Map<number, LineLengths | null>();
  private readonly sureByText = new Map<string, number>();
  private readonly sureBySource = new Map<number, number>();
  private readonly textDeclarations = new Map<string, number>();
  private last = { source: -1, sure: Infinity };
  /** Sources can share one long string, so only so much is read in all. */
  private budget = LONGEST_TEXT;

  constructor(
    private readonly checker: Checker,
    private readonly shader: ShaderInfo,
  ) {}

  /** `source` is the row of a DebugSource or an OpString. */
  checkLine(row: number, source: number, line: number): void {
    if (source !== this.last.source)
      this.last = { source, sure: cached(this.sureBySource, source, () => this.sureLinesOf(source)) };
    if (line < 0 || line > this.last.sure) this.checkDoubtfulLine(row, source, line);
  }

  /** Counts as spirv-val does: in bytes, and with no regard for `#line`. False after a report. */
  checkColumn(row: number, source: number, line: number, column: number): boolean {
    if (column < 2) return true;
    const length = this.lengthsOf(source)?.of(line);
    if (length === undefined || column <= length + 1) return true;
    const fault = `column ${column} is past the end of line ${line}, which has ${length} bytes`;
    this.checker.error(row, "column-outside-text", `${fault}; ${REFUSED}`);
    return false;
  }

  private sureLinesOf(source: number): number {
    const { records, sources } = this.shader;
    const file = records.fileName(source);
    const text = file === null ? null : sources.text(file);
    if (file === null || !text) return Infinity;
    const hasOtherText =
      records.code.tags[source] === Debug.Source &&
      sources.pieces(source).length > 0 &&
      cached(this.textDeclarations, file, () => sources.textDeclaration(file)) !== source;
    return hasOtherText ? 0 : cached(this.sureByText, text, sureLines);
  }

  private checkDoubtfulLine(row: number, source: number, line: number): void {
    const { checker } = this;
    const { records, sources, sourceLines } = this.shader;
    const file = records.fileName(source);
    if (file === null || !sources.text(file)) return;
    // spirv-val holds only the non-semantic set to its text, and knows nothing of `#line`.
    const nonSemantic = checker.code.setOf(row)?.nonSemantic;
    const isHeld = nonSemantic && HELD_TO_TEXT.includes(checker.code.tags[row]);
    const count = isHeld ? (this.lengthsOf(source)?.count ?? 0) : 0;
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

  private lengthsOf(source: number): LineLengths | null {
    const { records, sources } = this.shader;
    const { code } = records;
    return cached(this.lengths, source, () => {
      // A checksum in place of the text is no text.
      if (code.tag(source) !== Debug.Source || !sources.text(records.fileName(source) ?? "")) return null;
      const pieces = sources.pieces(source).map(([piece, word]) => code.stringBytes(piece, word));
      for (const piece of pieces) this.budget -= piece.length;
      return pieces.length === 0 || this.budget < 0 ? null : new LineLengths(concat(pieces));
    });
  }
}
