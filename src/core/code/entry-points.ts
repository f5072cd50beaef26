import { Op } from "../grammar/op.generated.js";
import type { InstructionTable } from "./table.js";

/** The variables that a shader's or a graph's entry point lists after its name. */
export function interfaceOf(code: InstructionTable, entry: number): Uint32Array {
  const name = code.opcode(entry) === Op.GraphEntryPointARM ? 2 : 3;
  return code.words(entry, name + 1 + (code.stringBytes(entry, name).length >> 2));
}
