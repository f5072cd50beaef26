import { Op } from "../grammar/op.generated.js";
import { firstLayer } from "../graph/graph-names.js";
import { isOperator } from "../graph/graphs.js";
import type { SpirvModule } from "../model/module.js";
import { type Instructions, isDebugTag } from "../module/instructions.js";
import { Tag } from "../scan/protocol.js";

export interface Share {
  covered: number;
  total: number;
  /** From 0 to 100; null when there is nothing to count. */
  percent: number | null;
}

export interface Coverage {
  module: number;
  /** Graph operators that have a name. */
  operators: Share;
  /** Instructions in functions that have a line. Labels, parameters and variables are not code, and do not count. */
  instructions: Share;
  /** Source variables that some id holds. */
  variables: Share;
}

/** The rows that do work when the module runs. */
export function executableRows(code: Instructions): { operators: number[]; instructions: number[] } {
  const operators: number[] = [];
  const instructions: number[] = [];
  let inside: number = Tag.Other;
  for (let row = 0; row < code.count; row++) {
    const tag = code.tags[row];
    if (tag >= Tag.Function && tag <= Tag.GraphEnd) inside = tag;
    else if (inside === Tag.Graph && isOperator(code, row)) operators.push(row);
    else if (inside === Tag.Function && !isDebugTag(tag) && tag !== Tag.Variable && code.opcode(row) !== Op.Label)
      instructions.push(row);
  }
  return { operators, instructions };
}

function share<T>(items: T[], isCovered: (item: T) => boolean): Share {
  const covered = items.filter(isCovered).length;
  return { covered, total: items.length, percent: items.length === 0 ? null : (100 * covered) / items.length };
}

/** How much of a module its debug info covers. */
export function coverage(module: SpirvModule): Coverage {
  const { code, names, shader } = module.resolver;
  const { operators, instructions } = executableRows(code);
  return {
    module: module.index,
    operators: share(operators, (row) => firstLayer(names.of(code.ids[row], Tag.DebugOperation)) !== null),
    instructions: share(instructions, (row) => shader.lines.at(row) !== null),
    variables: share(module.variables, ({ pieces }) =>
      pieces.some(({ id }) => code.opcode(code.rowOf(id)) !== Op.Undef),
    ),
  };
}
