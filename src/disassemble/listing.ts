import { clip } from "../base/errors.js";
import { literalTypeRow, literalValue } from "../code/constants.js";
import { OperandSpans } from "../code/operand-spans.js";
import type { InstructionTable } from "../code/table.js";
import { opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import type { SpirvModule } from "../model/module.js";
import { friendlyNames } from "./friendly-names.js";
import { literalText } from "./number-text.js";

const MOST_OPERANDS = 40;

function constantText(code: InstructionTable, row: number, words: Uint32Array = code.words(row, 3)): string {
  const type = literalTypeRow(code, row);
  const value = literalValue(code, type, words);
  if (value === null || Number.isNaN(value))
    return literalText(code, type, words) ?? `0x${(words[0] ?? 0).toString(16)}`;
  if (code.opcode(type) !== Op.TypeFloat) return String(value);
  const shortest = code.word(type, 2) === 32 ? shortestFloat32(Number(value)) : value;
  return Object.is(value, -0) ? "-0.0" : String(shortest).replace(/^-?\d+$/, "$&.0");
}

/** The number with the fewest digits that rounds to the same 32-bit float. */
function shortestFloat32(value: number): number {
  const rounded = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return rounded.find((each) => Math.fround(each) === value) ?? value;
}

function scalarTypeText(code: InstructionTable, row: number): string | null {
  const opcode = code.opcode(row);
  if (opcode === Op.TypeInt) return `${code.word(row, 3) ? "i" : "u"}${code.word(row, 2)}`;
  if (opcode === Op.TypeFloat && code.length(row) === 3) return `f${code.word(row, 2)}`;
  return opcode === Op.TypeBool ? "bool" : opcode === Op.TypeVoid ? "void" : null;
}

/** A module's instructions in the manner of assembly, for display. Each line's text is made when it is asked for. */
export class Listing {
  /** The byte offset of each instruction that is listed: all but the debug ones. */
  readonly offsets: number[] = [];
  private readonly rows: number[] = [];
  private readonly code: InstructionTable;
  private readonly spans: OperandSpans;
  private readonly names: Map<number, string>;

  constructor(module: SpirvModule) {
    const { code } = module;
    this.code = code;
    this.names = friendlyNames(code);
    this.spans = new OperandSpans(code);
    for (let row = 0; row < code.count; row++) {
      if (code.isDebug(row) || code.isRestored(row)) continue;
      this.rows.push(row);
      this.offsets.push(code.offsetOf(row));
    }
  }

  /** `%22 = OpLoad f32x4 %color`, for a position in `offsets`. */
  text(position: number): string {
    const { code } = this;
    const row = this.rows[position];
    const { kinds, count } = this.spans.read(row);
    const operands = kinds.slice(0, count).flatMap((kind, at) => (kind === "result" ? [] : at));
    const parts = [
      opcodeName(code.opcode(row)),
      ...operands.slice(0, MOST_OPERANDS).map((operand) => this.operandText(row, operand)),
    ];
    if (operands.length > MOST_OPERANDS || code.length(row) < (code.allWords(row)?.length ?? Infinity)) parts.push("…");
    return (code.ids[row] ? `${this.idText(code.ids[row])} = ` : "") + parts.join(" ");
  }

  private idText(id: number): string {
    return `%${clip(this.names.get(id) ?? String(id), 32)}`;
  }

  /** Plain types and constants are easier to read than their ids. */
  private referenceText(id: number): string {
    const { code } = this;
    const row = this.names.has(id) ? -1 : code.rowOf(id);
    if (code.opcode(row) === Op.Constant && code.length(row) > 3) return constantText(code, row);
    const isVector = code.opcode(row) === Op.TypeVector;
    const scalar = scalarTypeText(code, isVector ? code.operandRow(row, 2) : row);
    return scalar ? scalar + (isVector ? `x${code.word(row, 3)}` : "") : this.idText(id);
  }

  private operandText(row: number, operand: number): string {
    const { code, spans } = this;
    const kind = spans.kinds[operand];
    const at = spans.starts[operand];
    if (kind === "id" || kind === "type") return this.referenceText(code.word(row, at));
    if (kind === "string") return JSON.stringify(clip(code.literalString(row, at)));
    if (kind === "constant") return constantText(code, row, spans.words.subarray(at, spans.starts[operand + 1]));
    if (kind === "extended" && !code.opName(row).startsWith("OpExtInst")) return code.opName(row);
    return (kind === "enum" && spans.enumerantsOf(operand).join("|")) || String(code.word(row, at));
  }
}
