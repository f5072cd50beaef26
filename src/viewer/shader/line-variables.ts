import type { Location } from "../../core/lookup/location.js";
import type { VariableInScope } from "../../core/shader/variable.js";
import { currentVariables } from "../../model/accesses.js";
import type { SpirvModule } from "../../model/module.js";

const FARTHEST_BACK = 2000;
/** The words of a DebugValue, which are the same in every set. */
const [VARIABLE, VALUE] = [5, 6];

/** A variable after a DebugValue gives it, or a member of it, an id. */
function given(variable: VariableInScope, id: number): VariableInScope {
  const [piece, ...rivals] = variable.pieces.filter((each) => each.id === id);
  if (!piece || piece.optimizedOut || rivals.length > 0) return { ...variable, current: [] };
  const isReplaced = (path: string): boolean =>
    path.startsWith(piece.path) && !/^\w/.test(path.slice(piece.path.length));
  return { ...variable, current: [...variable.current.filter(({ path }) => !isReplaced(path)), piece] };
}

/**
 * A caller's variables where the code that it inlined begins. No instruction there is in the caller's scope, so they
 * are read at the nearest one of the block that is, and then given the values that come between.
 */
export function callerVariables(module: SpirvModule, first: number, depth: number): VariableInScope[] {
  const { code } = module;
  const [caller, ...outer] = (module.lookupRow(first) as Location).callers.slice(depth);
  const values: number[] = [];
  for (let row = first - 1; row > first - FARTHEST_BACK && code.bodyAt(row) && !code.isTerminator(row); row--) {
    if (code.opName(row) === "DebugValue") values.unshift(row);
    const location = module.lookupRow(row) as Location;
    const isCaller =
      location.function === caller.function && JSON.stringify(location.callers) === JSON.stringify(outer);
    if (!isCaller || !module.scopeOf(row)) continue;
    return currentVariables(module, location).map((variable) =>
      values
        .filter((each) => code.word(each, VARIABLE) === variable.id)
        .map((each) => code.word(each, VALUE))
        .reduce(given, variable),
    );
  }
  return [];
}
