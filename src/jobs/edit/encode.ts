// Makes an instruction's words from its name and operands, by the grammar.
import { stringWords } from "../../core/base/bytes.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { opcodeNamed } from "../../core/grammar/names.js";
import { type Enumeration, type Field, signatureOf } from "../../core/grammar/signatures.js";

export const MOST_WORDS = 65535;

/**
 * A number is an id or a literal word. Text is a literal string or, where the grammar has an enum, an enumerant's name,
 * with `|` between the bits of a mask. Bytes are a literal string.
 */
export type NewOperand = number | string | Uint8Array;

/** A constant of any width, an extended instruction, and the operation of an OpSpecConstantOp. */
const OPEN_KINDS = ["c", "x", "o"];

const encoder = new TextEncoder();

/** The bytes of a literal string. What SPIR-V cannot hold is refused, not altered. */
export function encodeText(text: string | Uint8Array, what: string): Uint8Array {
  const bytes = typeof text === "string" ? encoder.encode(text) : text;
  if (bytes.includes(0))
    throw new SpirvError("cannot-write", `${what} holds a NUL character, which SPIR-V strings cannot`);
  if (typeof text === "string" && /\p{Surrogate}/u.test(text))
    throw new SpirvError("cannot-write", `${what} is not valid Unicode`);
  return bytes;
}

export function opcodeOf(op: string): number {
  const opcode = opcodeNamed(op);
  if (opcode === undefined) throw new RangeError(`the grammar has no instruction called ${op}`);
  return opcode;
}

export const hasResult = (op: string): boolean => !!signatureOf(opcodeOf(op))?.some(({ kinds }) => kinds[0] === "r");

function valueIn(enumeration: Enumeration, names: string): number {
  return names.split("|").reduce((mask, name) => {
    const value = enumeration.valueNamed(name);
    if (value === undefined) throw new RangeError(`${enumeration.name} has no value called ${name}`);
    return (mask | value) >>> 0;
  }, 0);
}

/** `operands` are in the specification's order, less the result id. */
export function encode(op: string, result: number, operands: readonly NewOperand[]): number[] {
  const opcode = opcodeOf(op);
  let words = [0];
  let next = 0;
  /** Whether words may follow that the grammar does not count. */
  let isOpenEnded = false;
  const take = (): NewOperand => {
    if (next < operands.length) return operands[next++];
    throw new RangeError(`${op} needs more than ${operands.length} operands, any result id aside`);
  };
  const put = (operand: NewOperand, kind: string, enumeration?: Enumeration): void => {
    if (kind === "s" && typeof operand !== "number") {
      const what = typeof operand === "string" ? `the name "${clip(operand, 40)}"` : "a string";
      const [bytes, room] = [encodeText(operand, what), 4 * (MOST_WORDS - words.length) - 1];
      if (bytes.length > room) throw new SpirvError("cannot-write", `${what} is over ${room} bytes long`);
      words = words.concat(stringWords(bytes));
      return;
    }
    const word = enumeration && typeof operand === "string" ? valueIn(enumeration, operand) : operand;
    if (kind === "s" || typeof word !== "number" || word >>> 0 !== word)
      throw new RangeError(`operand ${next} of ${op} must be ${kind === "s" ? "text" : "a word"}, not ${operand}`);
    words.push(word);
    const enumerants = enumeration?.enumerantsIn(word) ?? [];
    isOpenEnded ||= OPEN_KINDS.includes(kind) || enumerants.includes(undefined);
    for (const enumerant of enumerants) walk(enumerant?.parameters ?? []);
  };
  const walk = (fields: Field[]): void => {
    for (const { kinds, enumeration, repeats, isRequired } of fields) {
      if (kinds[0] === "r") words.push(result);
      else if (isRequired || next < operands.length) {
        do for (const kind of kinds) put(take(), kind, enumeration);
        while (repeats && next < operands.length);
      }
    }
  };
  walk(signatureOf(opcode) ?? []);
  if (!isOpenEnded && next < operands.length)
    throw new RangeError(`${op} takes ${next} operands here, any result id aside, and was given ${operands.length}`);
  while (next < operands.length) put(operands[next++], "n");
  if (words.length > MOST_WORDS)
    throw new SpirvError("cannot-write", `${op} has too many operands for one instruction`);
  words[0] = ((words.length << 16) | opcode) >>> 0;
  return words;
}
