// Drives assembly/disassemble.ts.
import { sum } from "../base/collections.js";
import { SOURCE } from "./disassemble.generated.js";
import type { EngineName, Kernel } from "./kernel.js";
import { bytesNeeded, KernelPool, LoadedModule, type ModuleExports, type Pieces } from "./loaded-module.js";
import { GRAMMAR_NAMES } from "./names.generated.js";
import { GRAMMAR_NAMES_AT, Result, TEXT_AT, TEXT_END } from "./pass-protocol.js";

interface Exports extends ModuleExports {
  prepare(): void;
  write(row: number): number;
}

const bytesFor = (name: string): number => (name.length + 7) & ~3;

/** Writes a list of `count` names at an address. They are ASCII. */
function listNames(
  { bytes, words }: Kernel<Exports>,
  at: number,
  count: number,
  names: Iterable<[number, string]>,
): void {
  let next = at + 4 * count;
  bytes.fill(0, at, next);
  for (const [number, name] of names) {
    words[at / 4 + number] = next;
    words[next / 4] = name.length;
    for (let char = 0; char < name.length; char++) bytes[next + 4 + char] = name.charCodeAt(char);
    next += bytesFor(name);
  }
}

const pool = /* @__PURE__ */ new KernelPool<Exports>(SOURCE, (kernel) => {
  const names = GRAMMAR_NAMES.split(",");
  listNames(kernel, GRAMMAR_NAMES_AT, names.length, names.entries());
  kernel.exports.prepare();
});

/** Writes the text of the usual instructions. */
export class DisassemblyKernel extends LoadedModule<Exports> {
  /** `names` are by id. `skipped` rows are left to the caller. */
  constructor(
    private readonly engine: EngineName,
    pieces: Pieces,
    names: Map<number, string>,
    skipped: number[],
  ) {
    super(
      pool.take(engine, bytesNeeded(pieces, TEXT_END) + sum(Array.from(names.values(), bytesFor))),
      pieces,
      TEXT_END,
    );
    const byRow = Array.from(names, ([id, name]): [number, string] => [this.rowOf(id), name]);
    listNames(
      this.kernel,
      this.result(Result.List),
      this.count,
      byRow.filter(([row]) => row >= 0),
    );
    for (const row of skipped) this.removed[row] = 1;
  }

  /** Gives text that its next call overwrites, and the row where it stopped. The text is empty at a row that it cannot write. */
  write(row: number): { text: Uint8Array<ArrayBuffer>; next: number } {
    const text = this.kernel.bytes.subarray(TEXT_AT, TEXT_AT + this.kernel.exports.write(row));
    return { text, next: this.result(Result.NextRow) };
  }

  release(): void {
    pool.giveBack(this.engine, this.kernel);
  }
}
