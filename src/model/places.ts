// One forward pass over a module finds where its places can change, so that a whole run of rows is asked about once.
import type { IndexedCode } from "../core/code/indexed-code.js";
import { Op } from "../core/grammar/op.generated.js";
import { Debug, isDebugTag, LAST_TAG, Tag } from "../core/grammar/tags.js";

const enum Effect {
  None,
  /** It sets or cancels a line or a scope, from itself on. */
  Starts,
  /** It is the last row of the line and the scope that it has. */
  Ends,
  /** Its place is inferred, and is not that of its neighbours. */
  StandsAlone,
}

const EFFECTS = new Uint8Array(LAST_TAG + 1);
for (const tag of [Tag.Line, Tag.NoLine, Debug.Line, Debug.NoLine, Debug.Scope, Debug.NoScope])
  EFFECTS[tag] = Effect.Starts;
for (const tag of [Tag.Function, Tag.Label, Tag.Variable, Tag.FunctionEnd, Tag.GraphEnd])
  EFFECTS[tag] = Effect.StandsAlone;
EFFECTS[Tag.Terminator] = Effect.Ends;

/** Outside functions, these have no declaration of their own. Joining them makes `lookupMany` of a shader 1.2 times as fast. */
const isShared = (tag: number): boolean => (isDebugTag(tag) || tag === Tag.Constant) && EFFECTS[tag] === Effect.None;

/** For each row, the first of its run. The rows of a run have one line, scope and function. */
export function runStartsOf(code: IndexedCode): Uint32Array {
  const { tags } = code;
  const starts = new Uint32Array(code.count);
  for (let row = 0; row < starts.length; row++)
    starts[row] = row > 0 && isShared(tags[row]) && isShared(tags[row - 1]) ? starts[row - 1] : row;
  for (const { kind, start, end } of code.bodies) {
    // The last row that must start a run, as far as the rows so far tell.
    let breaksUpTo = start;
    for (let row = start; kind === "function" && row < end; row++) {
      const opcode = tags[row] === Tag.Other ? code.opcode(row) : 0;
      const effect = opcode === Op.FunctionParameter ? Effect.StandsAlone : EFFECTS[tags[row]];
      // Optimisers take the scope off a merge and the branch after it.
      const isMerge = opcode === Op.SelectionMerge || opcode === Op.LoopMerge;
      if (row > breaksUpTo && !isMerge && (effect === Effect.None || effect === Effect.Ends))
        starts[row] = starts[row - 1];
      else starts[row] = row;
      if (isMerge) breaksUpTo = row + 2;
      else if (effect >= Effect.Ends) breaksUpTo = row + 1;
    }
  }
  return starts;
}
