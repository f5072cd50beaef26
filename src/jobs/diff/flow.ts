import { cached } from "../../core/base/collections.js";
import type { Body, InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import type { Printer } from "./fingerprints.js";

const CHAINS = [Op.AccessChain, Op.InBoundsAccessChain];
const LINKAGE_CAPABILITY = 5;

/** Where a module's values come from, seen through the local variables that passes remove. */
export class Flow {
  /** For each row in a body, the row that starts its block. */
  readonly blocks: Int32Array;
  /** For each pointer, the row that its access chains start from. */
  private readonly roots: Int32Array;
  /** `sourceOf` each row. */
  readonly sources: Int32Array;

  constructor(
    private readonly code: InstructionTable,
    private readonly printer: Printer,
    bodies: Uint32Array[],
  ) {
    this.blocks = new Int32Array(code.count);
    this.roots = this.blocks.map((_, row) => row);
    this.sources = this.roots.slice();
    for (const rows of bodies) {
      let block = rows[0];
      for (const row of rows) {
        if (code.opcode(row) === Op.Label) block = row;
        this.blocks[row] = block;
        if (CHAINS.includes(code.opcode(row))) this.roots[row] = this.rootOf(code.operandRow(row, 3));
      }
      if (code.opcode(rows[0]) === Op.Function) this.forwardStores(rows);
    }
  }

  /** The variable or parameter that a load, store or access chain goes through; -1 for any other row. */
  memoryOf(row: number): number {
    const opcode = this.code.opcode(row);
    if (opcode !== Op.Load && opcode !== Op.Store && !CHAINS.includes(opcode)) return -1;
    return this.rootOf(this.code.operandRow(row, opcode === Op.Store ? 1 : 3));
  }

  /** For a load of a local whose value is known, the row that computed that value; else the row itself. */
  sourceOf(row: number): number {
    return this.sources[row] ?? -1;
  }

  private rootOf(pointer: number): number {
    return this.roots[pointer] ?? -1;
  }

  /** A local's value is known after a store in the same block, or after its only write. */
  private forwardStores(rows: Uint32Array): void {
    const { code, blocks } = this;
    const written = (row: number): number[] => {
      const opcode = code.opcode(row);
      if (opcode === Op.Load || CHAINS.includes(opcode)) return [];
      // Whatever is handed a pointer may write through it.
      return this.printer
        .operands(row)
        .map((operand) => this.rootOf(operand))
        .filter((root) => root > rows[0] && code.opcode(root) === Op.Variable);
    };
    const writes = new Map<number, number>();
    for (const row of rows) for (const root of written(row)) writes.set(root, (writes.get(root) ?? 0) + 1);
    const lastWrite = new Map<number, number>();
    for (const row of rows) {
      for (const root of written(row)) lastWrite.set(root, row);
      if (code.opcode(row) !== Op.Load) continue;
      const variable = code.operandRow(row, 3);
      const store = lastWrite.get(variable) ?? -1;
      if (code.opcode(store) !== Op.Store || code.operandRow(store, 1) !== variable) continue;
      const isOnlyWrite = writes.get(variable) === 1 && code.length(variable) === 4;
      if (isOnlyWrite || blocks[store] === blocks[row]) this.sources[row] = this.sourceOf(code.operandRow(store, 2));
    }
  }
}

/** The first rows of the functions that no entry point reaches. A library has none. */
export function uncalledFunctions(code: InstructionTable): Set<number> {
  const reached = new Set(code.rowsWith(Op.EntryPoint).map((row) => code.operandRow(row, 2)));
  const isLibrary = code.rowsWith(Op.Capability).some((row) => code.word(row, 1) === LINKAGE_CAPABILITY);
  if (reached.size === 0 || isLibrary) return new Set();
  const callees = new Map<number | undefined, Set<number>>();
  for (const row of code.rowsWith(Op.FunctionCall))
    cached(callees, code.bodyAt(row)?.start, () => new Set()).add(code.operandRow(row, 3));
  for (const start of reached) for (const callee of callees.get(start) ?? []) reached.add(callee);
  const isUncalled = ({ kind, start }: Body): boolean => kind === "function" && !reached.has(start);
  return new Set(code.bodies.filter(isUncalled).map(({ start }) => start));
}
