// A probed module that reports into memory, which it reaches by an address that is filled in for each device.

import { Op } from "../../core/grammar/op.generated.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { SpirvModule } from "../../model/module.js";
import { addProbes, type ShaderProbeOptions, startProbing } from "../probe/shader/add-probes.js";
import { addCall, addFunction, addIf } from "../probe/shader/functions.js";
import { storeFeaturesOf } from "../probe/shader/invocation.js";
import { ProbeMemory } from "../probe/shader/memory.js";
import { MemoryOutlet, type Site } from "../probe/shader/outlets.js";

const CONSTANT_VALUE_BYTE = 12;

export interface AddressedProbe {
  tag: string;
  /** With an address of 0. */
  bytes: Uint8Array;
  module: SpirvModule;
  features: string[];
  /** Such as "NaNs", or the name of a variable. */
  probedFor: string[];
  places: number;
  sites: Site[];
  /** Its memory is the counts, if there are any, then the sites, and last a word that says whether it ran. */
  hasCounts: boolean;
  memoryBytes: number;
  at(address: bigint): Uint8Array;
}

export function probeForMemory(original: SpirvModule, options: ShaderProbeOptions): AddressedProbe {
  const { editor, tag } = startProbing(original, options, "memory");
  const { code } = editor;
  // Not `uint`, which would share them with the module's own zeros.
  const uint = editor.type("OpTypeInt", 32, 0);
  const halves = [0, 1].map(() => editor.add("OpConstant", uint, 0));
  const memory = ProbeMemory.addressed(editor, halves);
  const outlet = new MemoryOutlet(editor, memory);
  const { places, invocation } = addProbes(editor, options, { tag, memory, outlet });
  const hasRun = editor.uint(memory.allocate(1));
  const start = addFunction(editor, [], (body) =>
    addIf(editor, body, invocation?.isWanted(body), () => memory.raise(body, hasRun)),
  );
  for (const row of new Set(code.rowsWith(Op.EntryPoint).map((entry) => code.operandRow(entry, 2))))
    addCall(editor, editor.after({ row }), start);

  const { bytes } = editor.finish();
  const [module] = decodeSync(bytes).modules;
  const at = (address: bigint): Uint8Array => {
    const view = new DataView(bytes.slice().buffer);
    for (const [half, id] of halves.entries()) {
      const offset = module.code.offsetOf(module.code.rowOf(id)) + CONSTANT_VALUE_BYTE;
      view.setUint32(offset, Number(BigInt.asUintN(32, address >> BigInt(32 * half))), true);
    }
    return new Uint8Array(view.buffer);
  };
  const { sites } = outlet;
  const probedFor = [
    options.nan ? "NaNs" : [],
    options.inf ? "infinities" : [],
    options.print ?? [],
    options.counts ? "counts" : [],
  ].flat();
  return {
    tag,
    bytes,
    module,
    features: storeFeaturesOf(code),
    probedFor,
    places,
    sites,
    hasCounts: !!options.counts,
    memoryBytes: 4 * memory.end,
    at,
  };
}
