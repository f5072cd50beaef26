// The one walk of an instruction's operands by the grammar. Reading debug info does not need it.
import { hasZeroByte } from "../base/bytes.js";
import { NO_WORDS } from "../base/collections.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND, setNamed } from "../grammar/sets.js";
import { extendedSignatureOf, type Field, signatureOf } from "../grammar/signatures.js";
import { caseLabelWords } from "./blocks.js";
import type { InstructionTable } from "./table.js";

/**
 * What an operand is. "constant" is a number whose type decides its width and meaning; "extended" is an extended
 * instruction's number, and "opcode" that of an OpSpecConstantOp. "unknown" is a word that the grammar does not explain,
 * and may be an id.
 */
export type OperandKind =
  "type" | "result" | "id" | "integer" | "float" | "constant" | "string" | "enum" | "extended" | "opcode" | "unknown";

const NO_FIELD: Field = { name: "", kinds: [], enumeration: undefined, repeats: false, isRequired: false };
const NO_NAMES: readonly string[] = [];

/** Splits one instruction at a time, into lists that it reuses, so a loop over a module makes no objects. */
export class OperandSpans {
  /** How many operands the last instruction had. The lists below are valid up to here. */
  count = 0;
  /** What each operand is. */
  readonly kinds: OperandKind[] = [];
  /** The word where each starts. One more entry follows the last, so each ends where the next starts. */
  readonly starts: number[] = [];
  /** The instruction's words. */
  words: Uint32Array = NO_WORDS;

  readonly #code: InstructionTable;
  readonly #fields: Field[] = [];
  #row = 0;
  #at = 0;
  #lost = false;

  constructor(code: InstructionTable) {
    this.#code = code;
  }

  /** Splits a row. `words` may be given to see more of a long constant than `code.words` does. */
  read(row: number, words: Uint32Array = this.#code.words(row)): this {
    this.words = words;
    this.count = 0;
    this.#row = row;
    this.#at = 1;
    this.#lost = false;
    this.#walk(signatureOf(words[0] & 0xffff), 0);
    while (this.#at < words.length) this.#take("unknown", 1, NO_FIELD);
    this.starts[this.count] = words.length;
    return this;
  }

  /** An operand's name in the grammar; null if it has none. */
  nameOf(operand: number): string | null {
    const word = this.starts[operand];
    const setName = word >= FIRST_OPERAND && this.#fields[operand] === NO_FIELD ? this.#code.setName(this.#row) : null;
    if (setName === null) return this.#fields[operand].name || null;
    const operands = setNamed(setName).layout(this.words[4])?.operands ?? [];
    const last = operands.at(-1);
    return (operands[word - FIRST_OPERAND] ?? (last?.quantifier === "*" ? last : undefined))?.name ?? null;
  }

  /** The name of an enum operand's value, or of each bit of a mask. None if any is not in the grammar. */
  enumerantsOf(operand: number): readonly string[] {
    const { enumeration } = this.#fields[operand];
    const enumerants = enumeration ? enumeration.enumerantsIn(this.words[this.starts[operand]]) : [];
    return enumerants.every((each) => each !== undefined) ? enumerants.map((each) => each.name) : NO_NAMES;
  }

  #take(kind: OperandKind, length: number, field: Field): void {
    this.kinds[this.count] = kind;
    this.#fields[this.count] = field;
    this.starts[this.count++] = this.#at;
    this.#at += length;
  }

  #hasMore(): boolean {
    return !this.#lost && this.#at < this.words.length;
  }

  #walk(fields: Field[] | undefined, from: number): void {
    if (!fields) this.#lost = true;
    for (let at = from; fields && at < fields.length && this.#hasMore(); at++) {
      const field = fields[at];
      do for (const kind of field.kinds) if (this.#hasMore()) this.#operand(kind, field);
      while (field.repeats && this.#hasMore());
    }
  }

  #operand(kind: string, field: Field): void {
    const { words } = this;
    const at = this.#at;
    if (kind === "i") this.#take("id", 1, field);
    else if (kind === "t") this.#take("type", 1, field);
    else if (kind === "r") this.#take("result", 1, field);
    else if (kind === "x") this.#extended(field);
    else if (kind === "f") this.#take("float", 1, field);
    else if (kind === "c") this.#take("constant", words.length - at, field);
    else if (kind === "s") this.#take("string", stringLength(words, at), field);
    else if (kind === "o") {
      this.#take("opcode", 1, field);
      // It cannot nest, and following it if it did would recurse once for each word.
      this.#walk(words[at] === Op.SpecConstantOp ? undefined : signatureOf(words[at]), 2);
    } else if (field.enumeration) {
      this.#take("enum", 1, field);
      for (const enumerant of field.enumeration.enumerantsIn(words[at])) this.#walk(enumerant?.parameters, 0);
    } else if ((words[0] & 0xffff) === Op.Switch) this.#take("constant", caseLabelWords(this.#code, this.#row), field);
    else this.#take("integer", 1, field);
  }

  #extended(field: Field): void {
    this.#take("extended", 1, field);
    if (this.#at !== FIRST_OPERAND) return;
    const { literals } = setNamed(this.#code.setName(this.#row) ?? "");
    const signature = literals && extendedSignatureOf(literals, this.words[4]);
    if (signature) this.#walk(signature, 0);
    while (this.#hasMore()) this.#take("id", 1, NO_FIELD);
  }
}

/** In words, with its NUL. */
function stringLength(words: Uint32Array, from: number): number {
  let at = from;
  while (at < words.length - 1 && !hasZeroByte(words[at])) at++;
  return at + 1 - from;
}
