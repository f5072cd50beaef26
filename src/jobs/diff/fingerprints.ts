import { OperandSpans } from "../../core/code/operand-spans.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";

const CALLEE_WORD = 3;

/** Two 32-bit lanes, folded into one exact double, so that collisions are out of reach for real modules. */
export class Hash {
  private low = 0x811c9dc5;
  private high = 0x9e3779b9;

  add(value: number): this {
    const top = Math.floor(value / 2 ** 32);
    const mixed = value ^ Math.imul(top, 0x27d4eb2f);
    const low = Math.imul(this.low ^ mixed, 0x01000193);
    const high = Math.imul(this.high + mixed + top, 0x85ebca6b);
    this.low = low ^ (low >>> 15);
    this.high = high ^ (high >>> 13);
    return this;
  }

  get value(): number {
    return (this.high >>> 12) * 2 ** 32 + (this.low >>> 0);
  }
}

export const hashOf = (first: number, second: number): number => new Hash().add(first).add(second).value;

export function textHash(text: string): number {
  const hash = new Hash();
  for (let at = 0; at < text.length; at++) hash.add(text.charCodeAt(at));
  return hash.value;
}

/** Hashes instructions. */
export class Printer {
  private readonly spans: OperandSpans;

  constructor(private readonly code: InstructionTable) {
    this.spans = new OperandSpans(code);
  }

  /** A hash of one instruction. `values` has the number that stands for each row it uses, or for that row's source. */
  print(row: number, values: Float64Array, sources?: Int32Array): number {
    return this.printWith(row, (operand) => values[sources?.[operand] ?? operand] ?? 0);
  }

  /** By row: the hash of each of `rows`, in which those before it stand for their own hashes. */
  printAll(rows: Uint32Array): Float64Array {
    const prints = new Float64Array(this.code.count);
    for (const row of rows) prints[row] = this.print(row, prints);
    return prints;
  }

  /** One hash of a body, given those of the globals. Its own rows count by position, as locals of one type are alike. */
  printBody(rows: Uint32Array, globals: Float64Array): number {
    const positions = new Map(Array.from(rows, (row, at) => [row, at + 1]));
    const hash = new Hash();
    for (const row of rows) hash.add(this.printWith(row, (operand) => positions.get(operand) ?? globals[operand] ?? 0));
    return hash.value;
  }

  /** The rows of an instruction's id operands, its type aside. */
  operands(row: number): number[] {
    const { count, kinds, starts } = this.spans.read(row);
    return starts.slice(0, count).flatMap((word, at) => (kinds[at] === "id" ? this.code.operandRow(row, word) : []));
  }

  private printWith(row: number, numberFor: (operand: number) => number): number {
    const { count, kinds, starts, words } = this.spans.read(row);
    const opcode = words[0] & 0xffff;
    const hash = new Hash().add(opcode);
    for (let at = 0; at < count; at++) {
      // Whether a callee is defined before or after its call must not matter.
      if (kinds[at] === "result" || (opcode === Op.FunctionCall && starts[at] === CALLEE_WORD)) continue;
      const isId = kinds[at] === "id" || kinds[at] === "type";
      for (let word = starts[at]; word < starts[at + 1]; word++)
        hash.add(isId ? numberFor(this.code.rowOf(words[word])) : words[word]);
    }
    return hash.value;
  }
}
