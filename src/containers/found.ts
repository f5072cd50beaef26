import { swapWords } from "../base/bytes.js";
import { Column, NO_BYTES } from "../base/collections.js";
import type { MemoryBudget } from "../base/limits.js";
import type { Parse, Reader } from "../io/reader.js";
import type { Engine } from "../scan/engine.js";
import type { ModuleData } from "../scan/module-data.js";
import { ModuleScanner } from "../scan/module-scanner.js";

/** What a file is: a bare module, Arm's VGF, or an ExecuTorch program. */
export type ContainerKind = "spv" | "vgf" | "pte";

/** A name that a VGF gives to the model input or output at a descriptor binding. */
export interface BindingName {
  output: boolean;
  set: number | null;
  binding: number;
  name: string;
}

/** A module and its place in the file. */
export interface FoundModule {
  index: number;
  name: string | null;
  offset: number;
  data: ModuleData;
  /** Replaced when the VGF's names arrive, which on a stream is after the module. */
  bindingNames: BindingName[];
  /** Only when a sidecar must be matched. */
  hash?: Uint8Array;
}

export interface Hasher {
  update(bytes: Uint8Array): void;
  /** The hash of the first `byteLength` bytes. Any beyond are zero padding. */
  digest(byteLength: number): Uint8Array;
}

/** What the parsers of one file share. */
export interface Context {
  reader: Reader;
  engine: Engine;
  budget: MemoryBudget;
  borrow: boolean;
  partial: boolean;
  keepConstants: boolean;
  /** Entries of module tables seen so far. */
  tableEntries: number;
  createHasher?: () => Hasher;
}

export type Report = (module: FoundModule) => void;

/** Scans one module. One that is cut short throws, after being reported if `partial` is on. */
export function* scanModule(
  context: Context,
  { index, name, offset, byteLength }: { index: number; name: string | null; offset: number; byteLength: number },
  report: Report,
): Parse<void> {
  const { reader } = context;
  const borrowable = context.borrow ? reader.whole?.subarray(offset, offset + byteLength) : undefined;
  const scanner = new ModuleScanner(context.engine, context.budget, { fileOffset: offset, byteLength, borrowable });
  const hasher = context.createHasher?.();
  const copy = context.keepConstants && !scanner.borrows ? new Column(NO_BYTES) : undefined;
  reader.holding = false;
  yield* reader.feed(offset, byteLength, (piece) => {
    hasher?.update(piece);
    scanner.push(piece);
    if (!copy) return;
    context.budget.charge(piece.length, offset + copy.length);
    copy.append(piece);
  });
  const shortfall = scanner.shortfall();
  const data = shortfall && !context.partial ? null : scanner.finish(shortfall !== null);
  if (data && copy) {
    data.allWords = new Uint32Array(copy.data.buffer, copy.data.byteOffset, data.byteLength / 4);
    if (data.bigEndian) swapWords(data.allWords);
  }
  if (data) report({ index, name, offset, data, bindingNames: [], hash: hasher?.digest(data.byteLength) });
  if (shortfall) throw shortfall;
}
