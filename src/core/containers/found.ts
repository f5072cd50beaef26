import type { MemoryBudget } from "../base/limits.js";
import type { Parse, Reader } from "../io/reader.js";
import type { Engine } from "../scan/engine.js";
import type { ModuleData } from "../scan/module-data.js";
import { ModuleScanner } from "../scan/module-scanner.js";
import type { FlatBuffer, Range, Table } from "./flatbuffer.js";

/** What a file is: a bare module, Arm's VGF, or an ExecuTorch program, bundled or not. */
export type ContainerKind = "spv" | "vgf" | "pte";

/** A name that a VGF gives to the model input or output at a descriptor binding. */
export interface BindingName {
  output: boolean;
  set: number | null;
  binding: number;
  name: string;
}

/** An entry of a VGF's module table. Its numbers are the schema's. */
export interface FoundEntry {
  type: number;
  name: string | null;
  entryPoint: string | null;
  codeKind: number;
  /** Its words or text; null for a placeholder. */
  code: Range | null;
  /** Of GLSL or HLSL, once it has arrived. */
  text?: Uint8Array;
}

/** One use of a VGF by an ExecuTorch program. */
export interface Delegate {
  /** The program's method, such as "forward". */
  method: string | null;
  /** Which of that method's delegates, from 0, those of other back ends included. */
  delegate: number;
}

/** How a tensor of integers stands for real numbers: each is `(integer - zeroPoint) * scale`. */
export interface Quantization {
  /** The size of one step. */
  scale: number;
  /** The integer that stands for 0. */
  zeroPoint: number;
  /** The lowest integer that is used. */
  min: number;
  /** The highest. */
  max: number;
}

/** A tensor that a delegate takes or gives. */
export interface StepTensor {
  /** As PyTorch has it. For a dynamic shape, the largest. */
  shape: number[];
  /** Its axes in the order that they lie in memory, such as [0, 2, 3, 1] for channels last. */
  dimOrder: number[];
  /** Whether its shape can differ from run to run. */
  isDynamic: boolean;
  /** Where a CPU operator quantises it on the way in, or undoes that on the way out. */
  quantization: Quantization | null;
  /** Which of the method's input or output tensors it is, from 0; null if it is neither, or other operators lie between. */
  position: number | null;
}

/** One thing that an ExecuTorch program runs. */
export interface Step {
  /** The program's method, such as "forward". */
  method: string | null;
  /** An operator on the CPU, or a delegate. */
  kind: "kernel" | "delegate";
  /** A kernel's operator, such as "aten::sort". */
  op: string | null;
  /** Which of that method's delegates, from 0. */
  delegate: number | null;
  /** A delegate's back end, such as "VgfBackend". */
  backend: string | null;
  /** The size of the weights outside the delegates that this step is the first to read. */
  weightBytes: number;
  /** A delegate's inputs. */
  inputs?: StepTensor[];
  /** A delegate's outputs. */
  outputs?: StepTensor[];
}

/** What is kept of a VGF besides its modules, filled in as it goes by. Plain data, so that it can be posted. */
export interface FoundVgf extends Range {
  /** `order` counts the VGF delegates of the whole program. */
  uses: (Delegate & { order: number })[];
  entries: FoundEntry[];
  /** These two sections are parsed only when someone asks. */
  sequence?: Uint8Array;
  resources?: Uint8Array;
  /** Where each constant's data lies. */
  weights?: (Range | null)[] | null;
}

/** A module and its place in the file. */
export interface FoundModule {
  index: number;
  name: string | null;
  offset: number;
  data: ModuleData;
  /** Replaced when the VGF's names arrive, which on a stream is after the module. */
  bindingNames: BindingName[];
  /** The VGF that holds it, and its entry in the module table. */
  home?: { vgf: FoundVgf; tableIndex: number };
  /** Only when a sidecar must be matched. */
  hash?: Uint8Array;
  /** When its file was written, in milliseconds, if that is known. */
  modified?: number;
}

export interface Hasher {
  update(bytes: Uint8Array): void;
  /** The hash of the first `byteLength` bytes. Any beyond are zero padding. */
  digest(byteLength: number): Uint8Array;
}

/** Reads the tables that say how a model is wired and run. A decode that only looks up has none, and skips them. */
export interface TableReaders {
  /** By a module's position in the module table. */
  bindingNames(sequence: FlatBuffer): Parse<Map<number, BindingName[]>>;
  weightPlaces(context: Context, constants: FlatBuffer): Parse<(Range | null)[] | null>;
  steps(buffer: FlatBuffer, program: Table): Parse<Step[] | null>;
}

/** What the parsers of one file share. */
export interface Context {
  reader: Reader;
  engine: Engine;
  budget: MemoryBudget;
  borrow: boolean;
  partial: boolean;
  keepConstants: boolean;
  locateWeights: boolean;
  /** In table order. */
  vgfs: FoundVgf[];
  /** Of a `.pte`; null where they cannot be read. */
  steps?: Step[] | null;
  /** Entries of module tables seen so far. */
  tableEntries: number;
  createHasher?: () => Hasher;
  tables?: TableReaders;
}

export type Report = (module: FoundModule) => void;

export function vgfAt(offset: number, byteLength: number): FoundVgf {
  return { offset, byteLength, uses: [], entries: [] };
}

/** Scans one module. One that is cut short throws, after being reported if `partial` is on. */
export function* scanModule(
  context: Context,
  { index, name, offset, byteLength }: { index: number; name: string | null; offset: number; byteLength: number },
  report: Report,
): Parse<void> {
  const { reader } = context;
  const borrowable = context.borrow ? reader.whole?.subarray(offset, offset + byteLength) : undefined;
  const knownBytes = reader.seekable ? Math.min(byteLength, reader.size - offset) : 0;
  const scanner = new ModuleScanner(context.engine, context.budget, {
    fileOffset: offset,
    byteLength,
    borrowable,
    knownBytes,
    keepConstants: context.keepConstants,
  });
  const hasher = context.createHasher?.();
  reader.holding = false;
  yield* reader.feed(offset, byteLength, (piece) => {
    hasher?.update(piece);
    scanner.push(piece);
  });
  const shortfall = scanner.shortfall();
  const data = shortfall && !context.partial ? null : scanner.finish(shortfall !== null);
  if (data) report({ index, name, offset, data, bindingNames: [], hash: hasher?.digest(data.byteLength) });
  if (shortfall) throw shortfall;
}
