import type { Frame } from "../base/frames.js";
import type { OpName } from "../grammar/names.js";

/** Where an instruction came from. What is unknown is null. */
export interface Location {
  /** The index of its module in the file. */
  module: number;
  /** The byte of the module where the instruction starts. */
  offset: number;
  /** Its result id. */
  id: number | null;
  /** "OpFAdd", or the extended instruction's name. */
  op: OpName;
  /** Of its DebugOperations, or a graph's DebugGraphs, as the producer wrote them. */
  names: string[];
  /** Of its DebugTensors, as the producer wrote them. */
  tensorNames: string[];
  /** The layer of its first name that is not empty, without any `file:line:column` that the name has. */
  layer: string | null;
  /** As the producer spelled it. Of a Python stack, this is the innermost frame of your own code, if it has one. */
  file: string | null;
  /** From 1. */
  line: number | null;
  /** The producer's number: most count from 1, and write 0 when they have none. */
  column: number | null;
  /** Where its range ends. Only DebugLine gives one. */
  endLine: number | null;
  /** The column there. */
  endColumn: number | null;
  /** The innermost source function. */
  function: string | null;
  /** The calls that it was inlined through or, in Python, your own calls that led to it. Innermost first. Shared between locations, so frozen. */
  callers: readonly Frame[];
}
