// Drives assembly/disassemble.ts.
import { SOURCE } from "./disassemble.generated.js";
import { type EngineName, type Kernel, startKernel } from "./kernel.js";
import { DECIDERS_AT, NAMES_AT, PLANS_AT, STOP_ROWS_AT, STOP_WORD_AT, TEXT_AT, WINDOW_AT } from "./kernel-protocol.js";
import { type ShapeExports, Shapes } from "./shapes.js";

interface Exports extends ShapeExports {
  prepare(): void;
  write(from: number, to: number, namedIds: number): number;
}

const KEPT_KERNEL_BYTES = 1 << 22;

const spares = new Map<EngineName, Kernel<Exports>>();

/** With no shapes taught. V8 runs a second JS kernel at half the speed of the first, so one is kept between uses. */
function takeKernel(engine: EngineName, bytes: number): Kernel<Exports> {
  const spare = spares.get(engine);
  if (spare && bytes <= KEPT_KERNEL_BYTES) {
    spares.delete(engine);
    spare.bytes.fill(0, DECIDERS_AT, PLANS_AT);
    return spare;
  }
  const kernel = startKernel<Exports>(SOURCE, engine, Math.max(bytes, KEPT_KERNEL_BYTES));
  kernel.exports.prepare();
  return kernel;
}

/** Writes the text of instructions whose shapes it has been taught. It makes `disasm` of an 8.5 MB shader 2.5 times as fast. */
export class DisassemblyKernel {
  readonly shapes: Shapes;

  private constructor(
    private readonly engine: EngineName,
    private readonly kernel: Kernel<Exports>,
    private readonly namedIds: number,
  ) {
    this.shapes = new Shapes(kernel);
  }

  /** With the names in its memory; null if their ids are too sparse for a table of `mostIds`. */
  static start(engine: EngineName, names: Map<number, string>, mostIds: number): DisassemblyKernel | null {
    let namedIds = 0;
    let nameBytes = 0;
    for (const [id, name] of names) {
      namedIds = Math.max(namedIds, id + 1);
      nameBytes += (name.length + 7) & ~3;
    }
    let next = NAMES_AT + 4 * namedIds;
    if (namedIds > mostIds || next + nameBytes > 2 ** 30) return null;
    const kernel = takeKernel(engine, next + nameBytes + 16);
    kernel.bytes.fill(0, NAMES_AT, next);
    const { bytes, words } = kernel;
    for (const [id, name] of names) {
      words[NAMES_AT / 4 + id] = next;
      words[next / 4] = name.length;
      for (let at = 0; at < name.length; at++) bytes[next + 4 + at] = name.charCodeAt(at);
      next += (name.length + 7) & ~3;
    }
    return new DisassemblyKernel(engine, kernel, namedIds);
  }

  load(window: Uint32Array): void {
    this.kernel.words.set(window, WINDOW_AT / 4);
  }

  /** From a word of the window. Gives the word where it stopped, and text that its next call overwrites. */
  write(from: number, end: number): { word: number; rows: number; text: Uint8Array<ArrayBuffer> } {
    const { exports, bytes, words } = this.kernel;
    const text = bytes.subarray(TEXT_AT, TEXT_AT + exports.write(from, end, this.namedIds));
    return { word: words[STOP_WORD_AT / 4], rows: words[STOP_ROWS_AT / 4], text };
  }

  release(): void {
    if (this.kernel.bytes.length === KEPT_KERNEL_BYTES) spares.set(this.engine, this.kernel);
  }
}
