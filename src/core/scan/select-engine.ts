import { SpirvError } from "../base/errors.js";
import type { Engine } from "./engine.js";
import { createJsEngine } from "./js-engine.js";
import type { EngineName } from "./kernel.js";
import { createWasmEngine } from "./wasm-engine.js";

let js: Engine | undefined;
// A failure is remembered too: under a content security policy, each attempt is reported as a violation.
let wasm: Engine | { cause: unknown } | undefined;

/** The engine asked for; by default Wasm, or JS where Wasm cannot run. */
export function selectEngine(name?: EngineName): Engine {
  if (name !== undefined && name !== "wasm" && name !== "js") throw new RangeError('engine is "wasm" or "js"');
  if (name !== "js") {
    try {
      wasm ??= createWasmEngine();
    } catch (cause) {
      wasm = { cause };
    }
    if ("scan" in wasm) return wasm;
    if (name)
      throw new SpirvError("wasm-unavailable", "WebAssembly cannot run here: use the JS engine", undefined, wasm);
  }
  js ??= createJsEngine();
  return js;
}
