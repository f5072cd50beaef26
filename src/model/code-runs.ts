import { Column } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import { Debug, isDebugTag, LAST_TAG, Tag } from "../grammar/tags.js";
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

const IS_DEBUG = /* @__PURE__ */ Uint8Array.from({ length: LAST_TAG + 1 }, (_, tag) => (isDebugTag(tag) ? 1 : 0));

class Measurer {
  readonly debugInfo: Extent = { instructions: 0, bytes: 0 };
  readonly runs = new Column(new Uint32Array(0));
  private readonly offsets: Uint32Array;

  constructor(private readonly code: IndexedCode) {
    this.offsets = code.data.stripped?.offsets ?? code.data.offsets;
  }

  /** Adds a range's debug instructions to `debugInfo`, and gives the rest. The loop has no branch to guess wrong. */
  measure(start: number, end: number): Extent {
    const { offsets, debugInfo } = this;
    const { tags, data } = this.code;
    const isDebug = IS_DEBUG;
    const endOffset = end < offsets.length ? offsets[end] : data.byteLength / 4;
    let all = 0;
    let debugCount = 0;
    let debugWords = 0;
    for (let row = end - 1, next = endOffset | 0; row >= start; row--) {
      const words = (next - offsets[row]) | 0;
      // What a sidecar put back has no words.
      const isThere = -words >>> 31;
      next = offsets[row] | 0;
      all += isThere;
      debugCount += isThere & isDebug[tags[row]];
      debugWords += words & -isDebug[tags[row]];
    }
    debugInfo.instructions += debugCount;
    debugInfo.bytes += 4 * debugWords;
    return { instructions: all - debugCount, bytes: start < end ? 4 * (endOffset - offsets[start] - debugWords) : 0 };
  }

  /** Where nothing was inlined, a whole function is one run. A row that a scope covers stands for it, if one does. */
  addWhole({ start, end }: Body): void {
    const { code } = this;
    const { tags } = code;
    let row = end - 1;
    for (let after = -1; row >= start; row--) {
      if (tags[row] === Debug.NoScope) after = -1;
      else if (tags[row] === Debug.Scope && after >= 0) {
        row = after;
        break;
      } else if (!IS_DEBUG[tags[row]] && !code.isRestored(row)) after = row;
    }
    this.addRun(Math.max(row, start), this.measure(start, end));
  }

  addSplit({ start, end }: Body, byLine: boolean): void {
    const { code } = this;
    const { tags } = code;
    let [from, first] = [start, -1];
    let inScope = false;
    const close = (to: number): void => {
      this.addRun(first, this.measure(from, to));
      [from, first] = [to, -1];
    };
    for (let row = start; row < end; row++) {
      const tag = tags[row];
      if (!IS_DEBUG[tag]) {
        if (first < 0 && !code.isRestored(row)) first = row;
        // These have the lines of their own declarations.
        if (byLine && (tag === Tag.Function || tag === Tag.Label || tag === Tag.Variable) && first >= 0) {
          if (first < row) close(row);
          first = row;
          close(row + 1);
        }
        if (tag !== Tag.Terminator) continue;
        inScope = false;
        close(row + 1);
        continue;
      }
      const isScope = tag === Debug.Scope || tag === Debug.NoScope;
      const isLine = tag === Debug.Line || tag === Debug.NoLine || tag === Tag.Line || tag === Tag.NoLine;
      if (isScope) inScope = tag === Debug.Scope;
      // Outside any scope, a line can show that code was inlined.
      if (first >= 0 && (isScope || (isLine && (byLine || !inScope)))) close(row);
    }
    close(end);
  }

  private addRun(row: number, { instructions, bytes }: Extent): void {
    if (instructions === 0) return;
    this.runs.push(row);
    this.runs.push(instructions);
    this.runs.push(bytes);
  }
}

/**
 * Measures a module with no object for an instruction. The instructions of a run have the same source function and
 * callers and, with `byLine`, the same line.
 */
export function codeRuns(module: SpirvModule, byLine = false): CodeRuns {
  const { code } = module.resolver;
  const measurer = new Measurer(code);
  const declarations: Extent = { instructions: 0, bytes: 0 };
  let row = 0;
  const declareUpTo = (end: number): void => {
    const { instructions, bytes } = measurer.measure(row, end);
    declarations.instructions += instructions;
    declarations.bytes += bytes;
  };
  for (const body of code.bodies) {
    if (body.kind !== "function") continue;
    declareUpTo(body.start);
    if (byLine || code.has(Debug.InlinedAt)) measurer.addSplit(body, byLine);
    else measurer.addWhole(body);
    row = body.end;
  }
  declareUpTo(code.count);
  return { debugInfo: measurer.debugInfo, declarations, runs: measurer.runs.view() };
}
