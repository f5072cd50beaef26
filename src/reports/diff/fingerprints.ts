import { Op } from "../../grammar/op.generated.js";
import type { InstructionTable } from "../../index.js";
import { OperandSpans } from "../../instructions.js";

/** Two 32-bit lanes, folded into one exact double, so that collisions are out of reach for real modules. */
export class Hash {
  private low = 0x811c9dc5;
  private high = 0x9e3779b9;

  add(value: number): this {
    const word = (value >>> 0) ^ Math.imul(Math.floor(value / 2 ** 32), 0x27d4eb2f);
    this.low = Math.imul(this.low ^ word, 0x01000193);
    this.low ^= this.low >>> 15;
    this.high = Math.imul(this.high + word + Math.floor(value / 2 ** 32), 0x85ebca6b);
    this.high ^= this.high >>> 13;
    return this;
  }

  get value(): number {
    return (this.high >>> 12) * 2 ** 32 + (this.low >>> 0);
  }
}

/** For each row, a hash of what it computes from what. Ids and debug info play no part, so renumbering changes nothing. */
export function fingerprints(code: InstructionTable): Float64Array {
  const prints = new Float64Array(code.count);
  const spans = new OperandSpans(code);
  const known = (row: number): number => prints[row] ?? 0;
  for (let row = 0; row < code.count; row++) if (!code.isDebug(row)) prints[row] = printOf(code, spans, row, known);
  return prints;
}

export function hashOf(...values: number[]): number {
  return values.reduce((hash, value) => hash.add(value), new Hash()).value;
}

/** A hash of one instruction, in which `operand` gives the number that stands for each row it uses. */
export function printOf(
  code: InstructionTable,
  spans: OperandSpans,
  row: number,
  operand: (row: number) => number,
): number {
  const { count, kinds, starts, words } = spans.read(row);
  const hash = new Hash().add(code.opcode(row));
  // Whether a callee is defined before or after its call must not matter.
  const callee = code.opcode(row) === Op.FunctionCall ? 3 : -1;
  for (let index = 0; index < count; index++) {
    const [kind, at] = [kinds[index], starts[index]];
    if (kind === "result" || at === callee) continue;
    if (kind === "id" || kind === "type") hash.add(operand(code.rowOf(words[at])));
    else for (let word = at; word < starts[index + 1]; word++) hash.add(words[word]);
  }
  return hash.value;
}
