import { cached } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import { Debug } from "../../core/grammar/tags.js";
import { LineLengths } from "../../core/scan/line-lengths.js";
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

/** Holds lines and columns to the embedded text. */
export class TextRules {
  /** By declaration, and by the pieces of its text. */
  private readonly lengths = new Map<number | string, LineLengths | null>();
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
    if (!this.isSure(source, line)) this.checkDoubtfulLine(row, source, line);
  }

  /** Whether a line needs no closer look. */
  isSure(source: number, line: number): boolean {
    if (source !== this.last.source) this.turnTo(source);
    return line >= 0 && line <= this.last.sure;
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

  private turnTo(source: number): void {
    this.last = { source, sure: cached(this.sureBySource, source, () => this.sureLinesOf(source)) };
  }

  /** How many lines a source is sure to have, numbered as they stand. */
  private sureLinesOf(source: number): number {
    const { records, sources } = this.shader;
    const file = records.fileName(source);
    const declaration = file === null ? -1 : this.textDeclaration(file);
    if (declaration < 0) return Infinity;
    if (records.code.tags[source] === Debug.Source && sources.pieces(source).length > 0 && declaration !== source)
      return 0;
    const lines = this.measure(declaration);
    return lines && !lines.mayRenumber ? lines.count : 0;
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

  /** -1 if the file has no text. A checksum in place of the text is none. */
  private textDeclaration(file: string): number {
    const { sources } = this.shader;
    return cached(this.textDeclarations, file, () => (sources.hasText(file) ? sources.textDeclaration(file) : -1));
  }

  /** Of a DebugSource's own text. */
  private lengthsOf(source: number): LineLengths | null {
    const { records } = this.shader;
    const hasText =
      records.code.tag(source) === Debug.Source && this.textDeclaration(records.fileName(source) ?? "") >= 0;
    return hasText ? this.measure(source) : null;
  }

  private measure(declaration: number): LineLengths | null {
    const { records, sources } = this.shader;
    return cached(this.lengths, declaration, () => {
      const pieces = sources.pieces(declaration);
      return cached(this.lengths, pieces.join(), () => {
        for (const [piece] of pieces) this.budget -= 4 * records.code.length(piece);
        if (pieces.length === 0 || this.budget < 0) return null;
        return new LineLengths(
          records.code.engine,
          pieces.map(([piece, word]) => records.code.words(piece, word)),
        );
      });
    });
  }
}
