import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";
import { PairTable } from "./pair-table.js";

/** Nearly every instruction has an opcode below this, which is then its number. */
export const COMMON_OPCODES = 512;

/** Gives small numbers to instructions, such that those with one number have one name. */
export class OpNumbers {
  /** An extended instruction's set and number, or 0 and an opcode. */
  private readonly rarer = new PairTable();

  /** Of the instruction at `words[at]`. */
  of(words: Uint32Array, at: number): number {
    const opcode = words[at] & 0xffff;
    if (opcode < COMMON_OPCODES && opcode !== Op.ExtInst) return opcode;
    const isExtended = opcode === Op.ExtInst || opcode === Op.ExtInstWithForwardRefsKHR;
    const set = isExtended && words[at] >>> 16 >= FIRST_OPERAND ? words[at + 3] | 0 : 0;
    if (set === 0 || opcode === Op.ExtInst)
      return COMMON_OPCODES + this.rarer.add(set, set === 0 ? opcode : words[at + 4] | 0);
    // One that has no name in its set goes by its opcode, so the two opcodes must not meet.
    return COMMON_OPCODES + this.rarer.add(0, ~this.rarer.add(set, words[at + 4] | 0));
  }
}
