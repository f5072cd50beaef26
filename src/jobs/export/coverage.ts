import type { SpirvModule } from "../../model/module.js";
import { countLines, countOperators, countVariables } from "../../model/summaries.js";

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

function share(covered: number, total: number): Share {
  return { covered, total, percent: total === 0 ? null : (100 * covered) / total };
}

/** How much of a module its debug info covers. */
export function coverage(module: SpirvModule): Coverage {
  const operators = countOperators(module);
  const instructions = countLines(module);
  const variables = countVariables(module);
  return {
    module: module.index,
    operators: share(operators.named, operators.total),
    instructions: share(instructions.withLine, instructions.total),
    variables: share(variables.held, variables.total),
  };
}
