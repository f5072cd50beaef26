import { decodeUtf8, stringBytes } from "../base/bytes.js";
import { opcodeName } from "../grammar/names.js";
import { literalTypeRow, literalValue } from "./constants.js";
import type { OperandSpans } from "./operand-spans.js";
import type { InstructionTable } from "./table.js";

/** What every operand has. */
export interface OperandBase {
  /** Its name in the grammar, such as "Pointer"; null if it has none. */
  name: string | null;
  /** The word of the instruction where it starts. */
  word: number;
  /** How many words it takes. */
  length: number;
}

/** A reference to another instruction. */
export interface IdOperand extends OperandBase {
  /** Tells it from the other operands. */
  kind: "id";
  /** The id. */
  value: number;
}

/** A number in place. */
export interface NumberOperand extends OperandBase {
  /** Tells it from the other operands. */
  kind: "number";
  /** Exact, by its type. An integer of more than 32 bits is a bigint. Null if the type is not a known number. */
  value: number | bigint | null;
}

/** A literal string. */
export interface StringOperand extends OperandBase {
  /** Tells it from the other operands. */
  kind: "string";
  /** The text. */
  value: string;
}

/** An enumerant or a mask. Any parameters that it has follow it, as operands of their own. */
export interface EnumOperand extends OperandBase {
  /** Tells it from the other operands. */
  kind: "enum";
  /** The number. */
  value: number;
  /** Its name, or the name of each bit, such as ["Volatile", "Aligned"]. Empty if the grammar lacks any. */
  enumerants: readonly string[];
}

/** A word that the grammar does not explain. It may be an id. */
export interface UnknownOperand extends OperandBase {
  /** Tells it from the other operands. */
  kind: "unknown";
  /** The word. */
  value: number;
}

/** An operand, decoded by the grammar. */
export type Operand = IdOperand | NumberOperand | StringOperand | EnumOperand | UnknownOperand;

function decodeOperand(code: InstructionTable, row: number, spans: OperandSpans, at: number): Operand {
  const word = spans.starts[at];
  const words = spans.words.subarray(word, spans.starts[at + 1]);
  const base = { name: spans.nameOf(at), word, length: words.length };
  const value = words[0];
  switch (spans.kinds[at]) {
    case "string":
      return { kind: "string", ...base, value: decodeUtf8(stringBytes(words, 0, words.length)) };
    case "enum":
      return { kind: "enum", ...base, value, enumerants: spans.enumerantsOf(at) };
    case "opcode":
      return { kind: "enum", ...base, value, enumerants: [opcodeName(value)] };
    case "constant":
      return { kind: "number", ...base, value: literalValue(code, literalTypeRow(code, row), words) };
    case "float":
      return { kind: "number", ...base, value: new Float32Array(words.slice().buffer)[0] };
    case "integer":
    case "extended":
      return { kind: "number", ...base, value };
    case "unknown":
      return { kind: "unknown", ...base, value };
    default:
      return { kind: "id", ...base, value };
  }
}

/** The operands of the row that `spans` has just read, after its type and id, and an extended one's set and number. */
export function decodeOperands(code: InstructionTable, row: number, spans: OperandSpans): Operand[] {
  const kinds = spans.kinds.slice(0, spans.count);
  const first = Math.max(kinds.indexOf("result"), kinds.indexOf("extended")) + 1;
  return kinds.slice(first).map((_, at) => decodeOperand(code, row, spans, first + at));
}
