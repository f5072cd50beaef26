// Splits any instruction into operands by the core grammar. Reading debug info does not need this; writing and printing do.
import { cached } from "../collections.js";
import { parseNumbered } from "../grammar/numbered.js";
import { Op } from "../grammar/op.generated.js";
import { BIT_ENUMS, ENUMS, OPENCL_SIGNATURES, SIGNATURES } from "../grammar/operands.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";
import type { Instructions } from "./instructions.js";

export interface Operand {
  /** "unknown" is a word that the grammar does not explain, and may be an id. */
  kind: "result" | "id" | "number" | "value" | "string" | "enum" | "extended" | "unknown";
  /** The word where it starts, and how many it takes. */
  at: number;
  length: number;
  /** Of an enum. */
  name?: string;
}

const tables = new Map<readonly string[], Map<number, string>>();
const entryOf = (table: readonly string[], number: number): string | undefined =>
  cached(tables, table, parseNumbered).get(number);

const signatures = new Map<string, { kinds: string[]; repeats: boolean }[]>();

/** Fields are set apart by spaces. One that ends in `*` repeats, and `+` joins the halves of a pair. */
function parseSignature(signature: string): { kinds: string[]; repeats: boolean }[] {
  const fields = signature.split(" ").filter(Boolean);
  return fields.map((field) => ({ kinds: field.replace(/[?*]$/, "").split("+"), repeats: field.endsWith("*") }));
}

const BITS = Array.from({ length: 32 }, (_, bit) => 2 ** bit);

class OperandWalk {
  readonly operands: Operand[] = [];
  private at = 1;
  private lost = false;

  constructor(
    private readonly code: Instructions,
    private readonly row: number,
    private readonly words: Uint32Array,
  ) {
    this.signature(entryOf(SIGNATURES, words[0] & 0xffff));
    while (this.at < words.length) this.take("unknown");
  }

  private get more(): boolean {
    return !this.lost && this.at < this.words.length;
  }

  private take(kind: Operand["kind"], length = 1, name?: string): void {
    this.operands.push({ kind, at: this.at, length: Math.min(length, this.words.length - this.at), name });
    this.at += length;
  }

  private signature(signature: string | undefined): void {
    if (signature === undefined) this.lost = true;
    for (const { kinds, repeats } of cached(signatures, signature ?? "", parseSignature)) {
      do for (const kind of kinds) if (this.more) this.operand(kind);
      while (repeats && this.more);
    }
  }

  private operand(kind: string): void {
    const { code, row, words, at } = this;
    const opcode = words[0] & 0xffff;
    if (kind === "r") this.take("result");
    else if (kind === "i" || kind === "t") this.take("id");
    else if (kind === "c") this.take("value", words.length - at);
    else if (kind === "s") this.take("string", (code.stringBytes(row, at).length >> 2) + 1);
    else if (kind === "o") {
      this.take("number");
      // It cannot nest, and following it if it did would recurse once for each word.
      this.signature(
        words[at] === Op.SpecConstantOp ? undefined : entryOf(SIGNATURES, words[at])?.replace(/^t r ?/, ""),
      );
    } else if (kind !== "n") this.enumerant(kind);
    else if (opcode === Op.ExtInst || opcode === Op.ExtInstWithForwardRefsKHR) this.extended();
    // A case label is as wide as the selector.
    else
      this.take(
        "number",
        opcode === Op.Switch && code.word(code.operandRow(code.operandRow(row, 1), 1), 2) > 32 ? 2 : 1,
      );
  }

  private extended(): void {
    const { code, row, words } = this;
    this.take(this.at < FIRST_OPERAND ? "extended" : "number");
    if (this.at !== FIRST_OPERAND) return;
    const special = code.setOf(row)?.name === "OpenCL.std" ? entryOf(OPENCL_SIGNATURES, words[4]) : undefined;
    if (special) this.signature(special);
    const operands = code.layoutOf(row)?.operands ?? [];
    while (this.more)
      this.take(operands[Math.min(this.at - FIRST_OPERAND, operands.length - 1)]?.literal ? "number" : "id");
  }

  private enumerant(kind: string): void {
    const value = this.words[this.at];
    const values = value !== 0 && BIT_ENUMS.includes(kind) ? BITS.filter((bit) => (value & bit) !== 0) : [value];
    const entries = values.map((each) => entryOf(ENUMS[kind] ?? [], each)?.split(" "));
    this.take("enum", 1, entries.map((entry, position) => entry?.[0] ?? values[position]).join("|"));
    for (const entry of entries) this.signature(entry?.slice(1).join(" "));
  }
}

/** `words` may be given to see past the head of a bulk constant. */
export function operandsOf(code: Instructions, row: number, words: Uint32Array = code.words(row)): Operand[] {
  return new OperandWalk(code, row, words).operands;
}
