import type { Operators } from "./operators.js";
import type { Target } from "./targets.js";

export interface Charge extends Target {
  amount: number;
}

/** Amounts that are charged to a module's instructions. */
export interface Charges {
  readonly operators: Operators;
  readonly charges: Charge[];
}
