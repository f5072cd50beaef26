// Starts one of the loops in assembly/, as Wasm or as the JS that is built from the same source.
import { fromBase64 } from "../base/bytes.js";

/** Which code runs the hot loops: Wasm, or JS. */
export type EngineName = "wasm" | "js";

export interface KernelSource {
  /** As base64. */
  wasm: string;
  js(memory: ArrayBuffer): unknown;
}

export interface Kernel<Exports> {
  exports: Exports;
  bytes: Uint8Array<ArrayBuffer>;
  words: Uint32Array;
}

const PAGE_BYTES = 65536;

// A failure is remembered too: under a content security policy, each attempt is reported as a violation.
const compiled = new Map<KernelSource, WebAssembly.Module | null>();

/** @internal Its type needs the DOM's. It throws where Wasm is missing or forbidden. */
export function compileWasm(base64: string): WebAssembly.Module {
  return new WebAssembly.Module(fromBase64(base64));
}

function kernelOf<Exports>(exports: unknown, memory: ArrayBuffer): Kernel<Exports> {
  return { exports: exports as Exports, bytes: new Uint8Array(memory), words: new Uint32Array(memory) };
}

/** With zeroed memory of its own. It is JS if that is asked for, or where Wasm or its SIMD cannot run. */
export function startKernel<Exports>(source: KernelSource, engine: EngineName, bytes: number): Kernel<Exports> {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  if (engine === "wasm" && compiled.get(source) !== null) {
    try {
      const module = compiled.get(source) ?? compileWasm(source.wasm);
      compiled.set(source, module);
      const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
      return kernelOf(new WebAssembly.Instance(module, { env: { memory } }).exports, memory.buffer);
    } catch {
      if (!compiled.has(source)) compiled.set(source, null);
    }
  }
  const memory = new ArrayBuffer(pages * PAGE_BYTES);
  return kernelOf(source.js(memory), memory);
}
