import { allocate } from "../base/slab.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import { Debug, Tag } from "../grammar/tags.js";
import type { Records } from "./records.js";
import { boundVariable, canHold, namedCandidates } from "./variables.js";

/** A module's variables, counted. */
export interface VariableCounts {
  /** How many there are. */
  total: number;
  /** Those with a piece that is not optimised out. */
  held: number;
}

const enum Mark {
  Described = 1,
  Held,
  Holder,
}

function isNamed({ links, tags, data }: IndexedCode, id: number): boolean {
  let link = links.first(id);
  while (link >= 0 && tags[data.linkRows[link]] !== Tag.Name) link = links.next(link);
  return link >= 0;
}

/** Counts what `Variables` would list, without making any of it. */
export function variableCounts(records: Records): VariableCounts {
  const { code } = records;
  const marks = allocate(Uint8Array, code.count);
  const counts = { total: 0, held: 0 };
  const hold = (variable: number, holder: number): void => {
    if (!canHold(code, holder)) return;
    marks[holder] = Mark.Holder;
    if (marks[variable] === Mark.Held || code.opcode(holder) === Op.Undef) return;
    marks[variable] = Mark.Held;
    counts.held++;
  };
  for (const row of code.spans.rows((tag) => tag === Debug.GlobalVariable || tag === Debug.LocalVariable)) {
    const name = code.tag(records.target(row, "Name"));
    if (name !== Tag.String && name !== Tag.Name) continue;
    marks[row] = Mark.Described;
    counts.total++;
    hold(row, records.target(row, "Variable"));
  }
  for (const row of code.rowsTagged(Debug.Declare, Debug.Value)) {
    const variable = boundVariable(records, row);
    if (marks[variable] === Mark.Described || marks[variable] === Mark.Held)
      hold(variable, records.target(row, code.tags[row] === Debug.Declare ? "Variable" : "Value"));
  }
  for (const row of namedCandidates(code)) {
    if (marks[row] === Mark.Holder || !isNamed(code, code.ids[row])) continue;
    counts.total++;
    counts.held++;
  }
  return counts;
}
