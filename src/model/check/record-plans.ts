// What the rules need of a record's layout, so that no record is read by operand name.
import { memoized } from "../../core/base/collections.js";
import type { Layout, OperandLayout } from "../../core/grammar/sets.js";
import { type IdOperand, idOperands, MOST_WORDS } from "./operand-rules.js";

/** How many operands a record takes. */
export interface Arity {
  least: number;
  most: number;
}

export interface Plan extends Arity {
  operands: IdOperand[];
  onlyInFunctions: boolean;
  /** The words where these start; past the end of any record that lacks them. */
  source: number;
  indexes: number;
  line: OperandLayout | undefined;
  column: OperandLayout | undefined;
}

const ONLY_IN_FUNCTIONS = /^Debug(Scope|NoScope|Declare|Value|Line|NoLine|FunctionDefinition)$/;

export function arityOf({ operands }: Layout, allowsExtra: boolean): Arity {
  return {
    least: operands.filter((operand) => operand.quantifier === "").length,
    most: allowsExtra || operands.at(-1)?.quantifier === "*" ? MOST_WORDS : operands.length,
  };
}

function makePlan(layout: Layout, allowsExtra: boolean): Plan {
  const { byName } = layout;
  const { least, most } = arityOf(layout, allowsExtra);
  return {
    least,
    most,
    operands: idOperands(layout),
    onlyInFunctions: ONLY_IN_FUNCTIONS.test(layout.name),
    source: byName.get("Source")?.word ?? MOST_WORDS,
    indexes: byName.get("Indexes")?.word ?? MOST_WORDS,
    line: byName.get("Line"),
    column: byName.get("Column"),
  };
}

const exactPlanOf = memoized((layout: Layout) => makePlan(layout, false));
const loosePlanOf = memoized((layout: Layout) => makePlan(layout, true));

export const planOf = (layout: Layout, allowsExtra: boolean): Plan => (allowsExtra ? loosePlanOf : exactPlanOf)(layout);
