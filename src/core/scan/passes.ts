// Drives assembly/passes.ts.
import { HEADER_WORDS, isBareModule, swapWords } from "../base/bytes.js";
import { NO_WORDS, sum } from "../base/collections.js";
import type { Limits } from "../base/limits.js";
import type { EngineName } from "./kernel.js";
import { bytesNeeded, KernelPool, LoadedModule, type ModuleExports, type Pieces } from "./loaded-module.js";
import { ALLOWS_EXTRA_OPERANDS, FREE_AT, Result } from "./pass-protocol.js";
import { SOURCE } from "./passes.generated.js";
import { MAX_DEBUG_SETS } from "./protocol.js";

interface Exports extends ModuleExports {
  startSweep(): void;
  markDebugInfo(): void;
  isDebug(row: number): number | boolean;
  pin(id: number): void;
  sweep(): void;
  startClosing(): void;
  closeGaps(first: number, stop: number, origin: number, listsRuns: boolean): number;
  listDoubts(): number;
}

/** An instruction that goes in front of a row. */
export interface Insertion {
  row: number;
  words: number[];
}

const pool = /* @__PURE__ */ new KernelPool<Exports>(SOURCE);

/** A module that passes can be run on, until the next one is loaded. */
export class Passes extends LoadedModule<Exports> {
  constructor(pieces: Pieces, engine: EngineName = "wasm") {
    super(pool.borrow(engine, bytesNeeded(pieces, FREE_AT)), pieces, FREE_AT);
  }

  /**
   * For a small file that is just one whole module, which then needs no decoding; else null.
   * A decode finds the fault in any other, and is needed for a caller's own `limits` or choice of `module`.
   */
  static ofBare(
    bytes: Uint8Array,
    { engine, limits, module }: { engine?: EngineName; limits?: Partial<Limits>; module?: unknown },
  ): Passes | null {
    if (!isBareModule(bytes) || bytes.length < 4 * HEADER_WORDS || limits || module !== undefined) return null;
    const passes = new Passes([bytes], engine);
    return passes.isWhole && passes.imports.size <= MAX_DEBUG_SETS ? passes : null;
  }

  isDebug(row: number): boolean {
    return !!this.kernel.exports.isDebug(row);
  }

  /** Removes what depends on the removed rows, and what only they used. `pinned` ids stay. */
  sweep(pinned: Iterable<number>): void {
    const { exports } = this.kernel;
    exports.startSweep();
    for (const id of pinned) exports.pin(id | 0);
    exports.sweep();
  }

  /** Removes the debug info too, all but the rows that are `spared`, and any string or debug import that is then unused. */
  sweepDebugInfo(spared: number[]): void {
    const { exports } = this.kernel;
    exports.startSweep();
    exports.markDebugInfo();
    for (const row of spared) this.removed[row] = 0;
    exports.sweep();
  }

  /** The rows that `check` must look at. All the others are sound. */
  doubtfulRows(allowsExtraOperands: (importName: string) => boolean): Uint32Array {
    for (const [row, name] of this.imports)
      if (allowsExtraOperands(name)) this.kernel.words[this.result(Result.Sets) / 4 + row] |= ALLOWS_EXTRA_OPERANDS;
    const list = this.result(Result.List) / 4;
    return this.kernel.words.slice(list, list + this.kernel.exports.listDoubts());
  }

  /**
   * The module less its removed rows, in its own byte order, and with `listsRuns` those rows as a sidecar has them.
   * The insertions are in module order. Nothing more can be asked afterwards.
   */
  finish(
    insertions: Insertion[],
    listsRuns: boolean,
    bound?: number,
  ): { bytes: Uint8Array<ArrayBuffer>; runs: { words: Uint32Array; count: number } } {
    const { exports, words } = this.kernel;
    const parts: (Uint32Array | number[])[] = [];
    let [row, from, inserted] = [0, this.at / 4, 0];
    exports.startClosing();
    for (const insertion of [...insertions, { row: this.count, words: [] }]) {
      const to = exports.closeGaps(row, insertion.row, this.at - 4 * inserted, listsRuns) / 4;
      parts.push(words.subarray(from, to), insertion.words);
      [row, from, inserted] = [insertion.row, to, inserted + insertion.words.length];
    }
    const output = new Uint32Array(sum(parts.map(({ length }) => length)));
    let length = 0;
    for (const part of parts) {
      output.set(part, length);
      length += part.length;
    }
    if (bound !== undefined) output[HEADER_WORDS - 2] = bound;
    if (this.bigEndian) swapWords(output);
    const list = this.result(Result.List) / 4;
    const runs = listsRuns ? words.slice(list, list + this.result(Result.RunWords)) : NO_WORDS;
    return { bytes: new Uint8Array(output.buffer), runs: { words: runs, count: this.result(Result.Runs) } };
  }
}
