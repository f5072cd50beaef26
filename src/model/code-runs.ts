import { Column } from "../base/collections.js";
import { Debug, isDebugTag, Tag } from "../grammar/tags.js";
import type { SpirvModule } from "./module.js";

/** How much of a module something takes. */
export interface Extent {
  /** How many instructions. */
  instructions: number;
  /** Their length. */
  bytes: number;
}

/** All of a module's instructions, counted by what they are. What a sidecar put back is not in the file, and is left out. */
export interface CodeRuns {
  /** Debug records, and core instructions such as OpLine, OpName and OpString. */
  debugInfo: Extent;
  /** Whatever else is outside its functions. */
  declarations: Extent;
  /** The rest, in runs. Three numbers each: a row that stands for it, how many instructions it has, and their bytes. */
  runs: Uint32Array;
}

/**
 * Measures a module with no object for an instruction. The instructions of a run have the same source function and
 * callers and, with `byLine`, the same line.
 */
export function codeRuns(module: SpirvModule, byLine = false): CodeRuns {
  const { code } = module.resolver;
  const { tags, count, data } = code;
  const offsets = data.stripped?.offsets ?? data.offsets;
  const runs = new Column(new Uint32Array(0));
  const end = data.byteLength / 4;
  // Where nothing was inlined, a whole function is one run.
  const splits = byLine || code.has(Debug.InlinedAt);
  let debugCount = 0;
  let debugWords = 0;
  let otherCount = 0;
  let otherWords = 0;
  let inFunction = false;
  let inScope = false;
  let isOpen = false;
  for (let row = 0; row < count; row++) {
    const tag = tags[row];
    const words = ((row + 1 < count ? offsets[row + 1] : end) - offsets[row]) | 0;
    if (tag === Tag.Function) inFunction = true;
    if (isDebugTag(tag)) {
      debugCount += words > 0 ? 1 : 0;
      debugWords += words;
      const isScope = tag === Debug.Scope || tag === Debug.NoScope;
      const isLine = tag === Debug.Line || tag === Debug.NoLine || tag === Tag.Line || tag === Tag.NoLine;
      if (isScope) inScope = tag === Debug.Scope;
      // Outside any scope, a line can show that code was inlined.
      if (splits && (isScope || (isLine && (byLine || !inScope)))) isOpen = false;
    } else if (words > 0 && inFunction) {
      if (!isOpen) {
        runs.push(row);
        runs.push(0);
        runs.push(0);
      }
      const { data: cells, length } = runs;
      if (inScope) cells[length - 3] = row;
      cells[length - 2]++;
      cells[length - 1] += 4 * words;
      inFunction = tag !== Tag.FunctionEnd;
      isOpen = inFunction && !(splits && tag === Tag.Terminator);
      inScope &&= inFunction && tag !== Tag.Terminator;
    } else if (words > 0) {
      otherCount++;
      otherWords += words;
    }
  }
  return {
    debugInfo: { instructions: debugCount, bytes: 4 * debugWords },
    declarations: { instructions: otherCount, bytes: 4 * otherWords },
    runs: runs.view(),
  };
}
