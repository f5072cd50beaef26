// HLSL's semantics and type names. They are not debug info, since some engines bind inputs and resources by them.

import { Op } from "../../core/grammar/op.generated.js";
import type { Passes } from "../../core/scan/passes.js";

const [COUNTER_BUFFER, USER_SEMANTIC, USER_TYPE] = [5634, 5635, 5636];
const OF_MEMBERS = [Op.MemberDecorate, Op.MemberDecorateString];

function rowsDecorating(code: Passes, decorations: number[]): number[] {
  return code
    .rowsWith(Op.Decorate, Op.DecorateId, Op.DecorateString, ...OF_MEMBERS)
    .filter((row) => decorations.includes(code.word(row, OF_MEMBERS.includes(code.opcode(row)) ? 3 : 2)));
}

export const reflectionRows = (code: Passes): number[] => rowsDecorating(code, [USER_SEMANTIC, USER_TYPE]);

/** Removes the decorations, and the extensions that only they needed. */
export function removeReflection(code: Passes): void {
  const { removed } = code;
  const rows = reflectionRows(code);
  if (rows.length === 0) return;
  for (const row of rows) removed[row] = 1;
  const stillNeeded = new Map([
    ["SPV_GOOGLE_user_type", false],
    ["SPV_GOOGLE_hlsl_functionality1", rowsDecorating(code, [COUNTER_BUFFER]).length > 0],
    [
      "SPV_GOOGLE_decorate_string",
      code.rowsWith(Op.DecorateString, Op.MemberDecorateString).some((row) => !removed[row]),
    ],
  ]);
  for (const row of code.rowsWith(Op.Extension))
    if (stillNeeded.get(code.literalString(row, 1)) === false) removed[row] = 1;
}
