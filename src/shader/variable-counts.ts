import { allocate } from "../base/slab.js";
import { Op } from "../grammar/op.generated.js";
import { Tag } from "../grammar/tags.js";
import type { Records } from "./records.js";
import { VariableRows } from "./variable-rows.js";

/** A module's variables, counted. */
export interface VariableCounts {
  /** How many there are. */
  total: number;
  /** Those with a piece that is not optimised out. */
  held: number;
}

export function variableCounts(records: Records): VariableCounts {
  const { code } = records;
  const { described, named, subjects, holders } = new VariableRows(records);
  const isHeld = allocate(Uint8Array, (described.at(-1) ?? 0) + 2);
  let held = named.length;
  for (let claim = 0; claim < holders.length; claim++) {
    const holder = holders[claim] - 1;
    if (holder < 0 || isHeld[subjects[claim]]) continue;
    if (code.tags[holder] === Tag.Other && code.opcode(holder) === Op.Undef) continue;
    isHeld[subjects[claim]] = 1;
    held++;
  }
  return { total: described.length + named.length, held };
}
