import type { Body, SpirvModule } from "../index.js";

/** A part of a whole. */
export interface Share {
  /** How many have debug info. */
  covered: number;
  /** How many there are. */
  total: number;
  /** From 0 to 100; null when there is nothing to count. */
  percent: number | null;
}

/** How much of a module its debug info covers. */
export interface Coverage {
  /** The index of the module in its file. */
  module: number;
  /** Graph operators that have a name. */
  operators: Share;
  /** Instructions in functions that have a line. Labels, parameters and variables are not code, and do not count. */
  instructions: Share;
  /** Source variables that some id holds. */
  variables: Share;
}

/** The rows that do work when the module runs, in graphs or in functions. */
function executableRows({ code }: SpirvModule, kind: Body["kind"]): number[] {
  const rows: number[] = [];
  for (const { start, end } of code.bodies.filter((body) => body.kind === kind))
    for (let row = start; row < end; row++) if (code.isExecutable(row)) rows.push(row);
  return rows;
}

function share<T>(items: T[], isCovered: (item: T) => boolean): Share {
  const covered = items.filter(isCovered).length;
  return { covered, total: items.length, percent: items.length === 0 ? null : (100 * covered) / items.length };
}

/** How much of a module its debug info covers. */
export function coverage(module: SpirvModule): Coverage {
  return {
    module: module.index,
    operators: share(executableRows(module, "graph"), (row) => module.lookupRow(row, false)?.layer !== null),
    instructions: share(executableRows(module, "function"), (row) => module.lineOf(row) !== null),
    variables: share(module.variables, ({ pieces }) => pieces.some((piece) => !piece.optimizedOut)),
  };
}
