import { concat } from "../base/bytes.js";
import { cached } from "../base/collections.js";
import { Debug } from "../grammar/tags.js";
import type { ShaderInfo } from "../shader/shader-info.js";
import type { Checker } from "./checker.js";

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];
const LONGEST_TEXT = 2 ** 26;

function lineLengths(text: Uint8Array): number[] {
  const lengths = [0];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === LINE_FEED) lengths.push(0);
    else if (text[at] !== CARRIAGE_RETURN) lengths[lengths.length - 1]++;
    else if (text[at + 1] !== LINE_FEED) lengths.push(0);
  }
  return lengths;
}

/** Holds columns to a DebugSource's own text as spirv-val does: in bytes, and with no regard for `#line`. */
export class ColumnRule {
  private readonly lengths = new Map<number, number[]>();
  /** Sources can share one long string, so only so much is read in all. */
  private budget = LONGEST_TEXT;

  constructor(
    private readonly checker: Checker,
    private readonly shader: ShaderInfo,
  ) {}

  check(row: number): void {
    const { records } = this.shader;
    if (records.code.tags[row] !== Debug.Line) this.checkOne(row, "Line", "Column");
    else if (this.checkOne(row, "Line End", "Column End")) this.checkOne(row, "Line Start", "Column Start");
  }

  private checkOne(row: number, lineOperand: string, columnOperand: string): boolean {
    const { records } = this.shader;
    const column = records.number(row, columnOperand) ?? 0;
    if (column < 2) return true;
    const line = records.number(row, lineOperand) ?? 0;
    const length = this.lengthsOf(records.target(row, "Source"))[line - 1];
    if (length === undefined || column <= length + 1) return true;
    const fault = `column ${column} is past the end of line ${line}, which has ${length} bytes`;
    this.checker.error(row, "column-outside-text", `${fault}; spirv-val and spirv-opt refuse that`);
    return false;
  }

  private lengthsOf(source: number): number[] {
    const { records, sources } = this.shader;
    const { code } = records;
    return cached(this.lengths, source, () => {
      // A checksum in place of the text is no text.
      if (code.tag(source) !== Debug.Source || !sources.text(records.fileName(source) ?? "")) return [];
      const pieces = sources.pieces(source).map(([piece, word]) => code.stringBytes(piece, word));
      for (const piece of pieces) this.budget -= piece.length;
      return pieces.length === 0 || this.budget < 0 ? [] : lineLengths(concat(pieces));
    });
  }
}
