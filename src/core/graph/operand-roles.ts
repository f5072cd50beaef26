// Which operands of a graph's operator are data, and which are settings: TOSA.001000.1 and Arm's own sets.
import type { Layout, OperandLayout } from "../grammar/sets.js";

/** "scale" is a setting while it is one number, and data where each channel has its own. */
export type Role = "data" | "setting" | "scale";

const DATA = /^(input\d*|input_real|input_imag|weight|bias|A|B|values|values_in|indices|table|Parameters)$/;

export function roleOf({ name }: OperandLayout): Role {
  return DATA.test(name) ? "data" : name === "multiplier" || name === "shift" ? "scale" : "setting";
}

/** The role of each operand. Any beyond the list is data, as are all those of an operator that is not known. */
export function rolesOf(layout: Layout | undefined): Role[] {
  return layout?.operands.map(roleOf) ?? [];
}
