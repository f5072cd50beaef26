import { clip } from "../errors.js";
import { opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import type { SpirvModule } from "../model/module.js";
import { type Instructions, isDebugTag } from "../module/instructions.js";
import { type Operand, operandsOf } from "../module/operands.js";
import { Tag } from "../scan/protocol.js";
import { friendlyNames } from "./friendly-names.js";

const MOST_OPERANDS = 40;

function constantText(code: Instructions, row: number): string {
  const words = code.words(row, 3).slice(0, 2);
  const type = code.operandRow(row, 1);
  const width = code.opcode(type) === Op.TypeFloat ? code.word(type, 2) : 0;
  if (width === 32)
    return Number(new Float32Array(words.buffer)[0]?.toPrecision(7))
      .toString()
      .replace(/^-?\d+$/, "$&.0");
  if (width === 64 && words.length === 2) return String(new Float64Array(words.buffer)[0]);
  return String(code.integer(code.ids[row]) ?? `0x${(words[0] ?? 0).toString(16)}`);
}

function scalarTypeText(code: Instructions, row: number): string | null {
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
  private readonly code: Instructions;
  private readonly names: Map<number, string>;

  constructor(module: SpirvModule) {
    const { code } = module.resolver;
    this.code = code;
    this.names = friendlyNames(module);
    for (let row = 0; row < code.count; row++) {
      if (isDebugTag(code.tags[row]) || code.offsetOf(row) === code.offsetOf(row + 1)) continue;
      this.rows.push(row);
      this.offsets.push(code.offsetOf(row));
    }
  }

  /** `%22 = OpLoad f32x4 %color`, for a position in `offsets`. */
  text(position: number): string {
    const { code } = this;
    const row = this.rows[position];
    const operands = operandsOf(code, row).filter(({ kind }) => kind !== "result");
    const parts = [
      opcodeName(code.opcode(row)),
      ...operands.slice(0, MOST_OPERANDS).map((operand) => this.operandText(row, operand)),
    ];
    if (operands.length > MOST_OPERANDS || code.tags[row] === Tag.Bulk) parts.push("…");
    return (code.ids[row] ? `${this.idText(code.ids[row])} = ` : "") + parts.join(" ");
  }

  private idText(id: number): string {
    return `%${clip(this.names.get(id) ?? String(id), 32)}`;
  }

  /** Plain types and constants are easier to read than their ids. */
  private referenceText(id: number): string {
    const { code } = this;
    const row = this.names.has(id) ? -1 : code.rowOf(id);
    if (code.tag(row) === Tag.Constant && code.length(row) > 3) return constantText(code, row);
    const isVector = code.opcode(row) === Op.TypeVector;
    const scalar = scalarTypeText(code, isVector ? code.operandRow(row, 2) : row);
    return scalar ? scalar + (isVector ? `x${code.word(row, 3)}` : "") : this.idText(id);
  }

  private operandText(row: number, { kind, at, name }: Operand): string {
    const { code } = this;
    if (kind === "id") return this.referenceText(code.word(row, at));
    if (kind === "string") return JSON.stringify(clip(code.literalString(row, at)));
    if (kind === "value") return constantText(code, row);
    return (kind === "extended" ? code.layoutOf(row)?.name : name) ?? String(code.word(row, at));
  }
}
