import type { InstructionTable } from "../../core/code/table.js";
import type { OpName } from "../../core/grammar/names.js";
import type { NewOperand } from "./encode.js";
import type { Splice } from "./splice.js";

/** An instruction of the module, as `instructionsOf` gives it, or just `{ row }`. A bare number could be an id, so it is refused. */
export interface Target {
  /** Its position in the module, from 0. */
  readonly row: number;
}

/** A place in a module. What is added there keeps its order. */
export interface Cursor {
  /** Adds an instruction, such as "OpIAdd", with all of its operands but the result id. Gives that id, or 0 if it has none. */
  add(op: OpName, ...operands: NewOperand[]): number;
  /** Adds an instruction with a given result id: one that came from `newId`, or that a replaced instruction had. */
  define(id: number, op: OpName, ...operands: NewOperand[]): number;
}

/** An edit under way, as the passes that finish it see it. */
export interface Edit {
  readonly code: InstructionTable;
  readonly splice: Splice;
  replace(target: Target): Cursor;
  definitionOf(id: number): ArrayLike<number>;
}
