import { cached, lastAtOrBelow } from "../base/collections.js";
import { type Frame, NO_FRAMES } from "../base/frames.js";
import { Op } from "../grammar/op.generated.js";
import { Debug } from "../grammar/tags.js";
import { CHAIN_END, Chains } from "./chains.js";
import { hlslName } from "./hlsl-names.js";
import { InEffect, type Line } from "./lines.js";
import type { Records } from "./records.js";

/** What a DebugScope says, as rows. */
export interface Scope {
  /** The lexical scope. */
  scope: number;
  /** The DebugInlinedAt; -1 if the code was not inlined. */
  inlinedAt: number;
  function: string | null;
  described?: LexicalScope;
}

/** The function or block that an instruction is in. */
export interface LexicalScope {
  /** The id of its DebugFunction, DebugLexicalBlock or other scope record. */
  readonly id: number;
  /** Whether it is a function's own scope, and not one inside or around it. */
  readonly isFunction: boolean;
  /** The name of the source function that it is or lies in. */
  readonly function: string | null;
  /** The file where the scope starts. */
  readonly file: string | null;
  /** Its line there, from 1. */
  readonly line: number | null;
  /** Its column there, as the producer numbers it. */
  readonly column: number | null;
  /** The id of the DebugInlinedAt that tells this copy from others; null if the code was not inlined. */
  readonly inlinedAt: number | null;
}

/** A DebugInlinedAt. */
interface CallSite {
  frame: Frame;
  outer: number;
  /** The whole chain from here, if it is short enough to keep. */
  callers?: readonly Frame[];
}

const LONGEST_KEPT_CHAIN = 32;
const MOST_RECORDS_BETWEEN = 32;

export function isLexicalBlock(tag: number): boolean {
  return tag === Debug.LexicalBlock || tag === Debug.LexicalBlockDiscriminator;
}

export function isScope(tag: number): boolean {
  const isFunction = tag === Debug.Function || tag === Debug.FunctionDeclaration;
  return (
    isFunction ||
    isLexicalBlock(tag) ||
    tag === Debug.CompilationUnit ||
    tag === Debug.TypeComposite ||
    tag === Debug.Module
  );
}

/** The function around any instruction, and the calls that it was inlined through. */
export class Scopes {
  private readonly inEffect?: InEffect;
  private readonly owners: Chains;
  /** By the row of a DebugScope in inlined code. All others of one lexical scope are alike, and go by its row. */
  private readonly decoded = new Map<number, Scope>();
  private lastRecord = -1;
  private lastScope: Scope | null = null;
  private readonly callSites = new Map<number, CallSite>();
  private lastLongChain?: { inlinedAt: number; callers: readonly Frame[] };
  private definitions?: Map<number, number>;
  private starts?: Map<string | null, { lines: number[]; rows: Map<number, number> }>;

  constructor(
    private readonly records: Records,
    private readonly deepest: number,
    private readonly onSameLine: (row: number, other: number) => boolean,
  ) {
    const { code } = records;
    if (code.importsSet("shader")) this.inEffect = new InEffect(code, Debug.Scope, Debug.NoScope);
    this.owners = new Chains((row) => (isLexicalBlock(code.tags[row]) ? records.scope(row, "Parent") : CHAIN_END));
  }

  /** Null if no DebugScope is in effect, or it is damaged. */
  at(row: number): Scope | null {
    let record = this.inEffect?.at(row) ?? -1;
    if (record < 0 && this.inEffect) record = this.inEffect.at(this.beforeMerge(row));
    if (record < 0) return null;
    if (record !== this.lastRecord) this.lastScope = this.decode(record);
    this.lastRecord = record;
    return this.lastScope;
  }

  /**
   * spirv-opt takes the scope off a merge instruction and its branch. For those two, gives the instruction before them
   * if it is on their line, and so in their scope; else -1.
   */
  private beforeMerge(row: number): number {
    const { code } = this.records;
    const merge = code.isTerminator(row) ? row - 1 : row;
    if (code.opcode(merge) !== Op.SelectionMerge && code.opcode(merge) !== Op.LoopMerge) return -1;
    let before = merge - 1;
    while (before > merge - MOST_RECORDS_BETWEEN && code.isDebug(before)) before--;
    return !code.isTerminator(before) && this.onSameLine(before, merge) ? before : -1;
  }

  describe(row: number): LexicalScope | null {
    const { records } = this;
    const found = this.at(row);
    if (!found) return null;
    found.described ??= {
      id: records.code.ids[found.scope],
      isFunction: records.code.tags[found.scope] === Debug.Function,
      function: found.function,
      file: records.fileOf(found.scope),
      line: records.number(found.scope, "Line"),
      column: records.number(found.scope, "Column"),
      inlinedAt: records.code.ids[found.inlinedAt] ?? null,
    };
    return found.described;
  }

  /** The DebugFunction around a lexical scope; -1 if there is none. */
  functionOf(scope: number): number {
    const owner = this.owners.end(scope);
    const tag = this.records.code.tag(owner);
    return tag === Debug.Function || tag === Debug.FunctionDeclaration ? owner : -1;
  }

  functionName(scope: number): string | null {
    return this.records.text(this.functionOf(scope), "Name");
  }

  /** The OpFunction that holds a row; -1 if none does. */
  enclosingFunction(row: number): number {
    const body = this.records.code.bodyAt(row);
    return body?.kind === "function" ? body.start : -1;
  }

  /** The DebugFunction that describes an OpFunction; -1 if none does. */
  debugFunction(functionRow: number): number {
    if (functionRow < 0 || !this.inEffect) return -1;
    const { records } = this;
    const { code } = records;
    if (!this.definitions) {
      this.definitions = new Map();
      for (const row of code.rowsTagged(Debug.Function)) this.definitions.set(records.id(row, "Function"), row);
      for (const row of code.rowsTagged(Debug.FunctionDefinition)) {
        const described = records.target(row, "Function");
        if (code.tag(described) === Debug.Function) this.definitions.set(records.id(row, "Definition"), described);
      }
    }
    return this.definitions.get(code.ids[functionRow]) ?? -1;
  }

  /** The function of a row that no DebugScope covers. */
  unscopedFunction(row: number, line: Line | null): string | null {
    const { code, strings } = this.records;
    const functionRow = this.enclosingFunction(row);
    if (functionRow < 0) return null;
    const described = this.debugFunction(functionRow);
    // Its line may be in any function that was inlined here, unless no other starts between this one and that line.
    if (line && code.has(Debug.InlinedAt) && (described < 0 || this.lastFunctionBefore(line) !== described))
      return null;
    const name = this.records.text(described, "Name") ?? strings.nameOf(code.ids[functionRow]);
    return name && hlslName(name);
  }

  /** Whether a row follows the end of an inlined call, yet has a line of the callee. Slang ends the scope and not the line. */
  isAfterCallOf(row: number, line: Line): boolean {
    const { code } = this.records;
    const ending = this.inEffect?.lastChange(row) ?? -1;
    const callee = code.tag(ending) === Debug.NoScope ? this.at(ending - 1) : null;
    // spirv-opt takes the scope off every merge instruction, in a callee or not.
    const isMerge = [Op.SelectionMerge, Op.LoopMerge].some(
      (op) => op === code.opcode(row) || op === code.opcode(row - 1),
    );
    return (
      !!callee && callee.inlinedAt >= 0 && !isMerge && this.lastFunctionBefore(line) === this.functionOf(callee.scope)
    );
  }

  /** The DebugFunction that starts last at or before a line of its file; -1 if there is none, or several start there. */
  lastFunctionBefore({ file, line }: Line): number {
    const { records } = this;
    if (!this.starts) {
      const byFile = new Map<string | null, Map<number, number>>();
      for (const row of records.code.rowsTagged(Debug.Function)) {
        const rows = cached(byFile, records.fileOf(row), () => new Map());
        const start = records.number(row, "Line") ?? 0;
        rows.set(start, rows.has(start) ? -1 : row);
      }
      this.starts = new Map(
        Array.from(byFile, ([name, rows]) => [name, { rows, lines: [...rows.keys()].sort((a, b) => a - b) }]),
      );
    }
    const starts = this.starts.get(file);
    return starts?.rows.get(starts.lines[lastAtOrBelow(starts.lines, line)]) ?? -1;
  }

  /** Innermost first. The array is shared and frozen. A cycle is followed once round. */
  callers(inlinedAt: number): readonly Frame[] {
    if (inlinedAt < 0) return NO_FRAMES;
    const innermost = this.callSite(inlinedAt);
    if (innermost.callers) return innermost.callers;
    if (this.lastLongChain?.inlinedAt === inlinedAt) return this.lastLongChain.callers;
    const callers = Object.freeze(this.innermostCallers(inlinedAt, this.deepest));
    if (callers.length <= LONGEST_KEPT_CHAIN) innermost.callers = callers;
    else this.lastLongChain = { inlinedAt, callers };
    return callers;
  }

  innermostCallers(inlinedAt: number, most: number): Frame[] {
    const frames = new Set<Frame>();
    for (let row = inlinedAt; row >= 0 && frames.size < most; ) {
      const { frame, outer } = this.callSite(row);
      if (frames.has(frame)) break;
      frames.add(frame);
      row = outer;
    }
    return [...frames];
  }

  /**
   * Which inlined copy of a DebugFunction a row is in, even from inside a call that was inlined there in turn:
   * a DebugInlinedAt, or -1 for the function's own body. Null if the row's scopes do not say.
   */
  copyAt(row: number, debugFunction: number): number | null {
    let { scope, inlinedAt } = this.at(row) ?? { scope: -1, inlinedAt: -1 };
    for (let hops = 0; scope >= 0 && hops < LONGEST_KEPT_CHAIN; hops++) {
      if (this.functionOf(scope) === debugFunction) return inlinedAt;
      scope = this.records.scope(inlinedAt, "Scope");
      inlinedAt = this.inlinedAt(inlinedAt, "Inlined");
    }
    return null;
  }

  /** The DebugInlinedAt that an operand names; -1 if it names none. */
  inlinedAt(row: number, operand: "Inlined At" | "Inlined"): number {
    const target = this.records.target(row, operand);
    return this.records.code.tag(target) === Debug.InlinedAt ? target : -1;
  }

  private callSite(row: number): CallSite {
    const known = this.callSites.get(row);
    if (known) return known;
    const { records } = this;
    const scope = records.scope(row, "Scope");
    const file = records.fileOf(scope) ?? records.fileOf(this.functionOf(scope));
    const frame = Object.freeze({ function: this.functionName(scope), file, line: records.number(row, "Line") ?? 0 });
    return cached(this.callSites, row, () => ({ frame, outer: this.inlinedAt(row, "Inlined") }));
  }

  private decode(record: number): Scope | null {
    const scope = this.records.scope(record, "Scope");
    if (!isScope(this.records.code.tag(scope))) return null;
    const inlinedAt = this.inlinedAt(record, "Inlined At");
    const key = inlinedAt < 0 ? scope : record;
    return cached(this.decoded, key, () => ({
      scope,
      inlinedAt,
      function: this.functionName(scope),
      described: undefined,
    }));
  }
}
