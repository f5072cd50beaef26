// A probed file, which reports through debug printf and counts in a buffer that the program binds.
import type { SpirvModule } from "../../../model/module.js";
import type { Editor } from "../../edit/editor.js";
import { addProbes, type ShaderProbeOptions, startProbing, wantsReports } from "./add-probes.js";
import { chooseBinding } from "./bindings.js";
import { storeFeaturesOf } from "./invocation.js";
import { hasVulkanModel, ProbeMemory } from "./memory.js";
import { printfOutlet } from "./outlets.js";

/** The storage buffer that a probe counts in. It must start as zeros. */
export interface CountsBuffer {
  /** Its descriptor set. */
  set: number;
  /** Its binding there. */
  binding: number;
  /** Its least size. */
  bytes: number;
}

/** What probing a shader did. */
export interface ShaderProbe {
  /** How many places can report through debug printf. */
  reports: number;
  /** The buffer to provide; null without `counts`. */
  counts: CountsBuffer | null;
  /** The Vulkan features and extensions that the device must have, beyond the shader's own. */
  features: string[];
}

/** The validation layer turns on what its own printf needs. */
function featuresFor(editor: Editor, hasPrintf: boolean, hasCounts: boolean): string[] {
  return [
    ...(hasPrintf ? ["VK_KHR_shader_non_semantic_info, or Vulkan 1.3"] : []),
    ...(hasPrintf || hasCounts ? storeFeaturesOf(editor.code) : []),
    ...(hasCounts && !hasVulkanModel(editor) ? ["vulkanMemoryModelDeviceScope, if vulkanMemoryModel is on"] : []),
  ];
}

/** The counts start at `firstWord` of their buffer. */
export function probeSharing(
  original: SpirvModule,
  options: ShaderProbeOptions,
  firstWord: number,
): ShaderProbe & { bytes: Uint8Array } {
  const { editor, tag } = startProbing(original, options, firstWord || undefined);
  const binding = options.counts ? chooseBinding([editor.module], options.binding) : undefined;
  const memory = binding && ProbeMemory.bound(editor, binding, firstWord);
  const { places } = addProbes(editor, options, { tag, memory, outlet: printfOutlet(editor, tag) });
  if (wantsReports(options) && places === 0)
    options.onWarning?.("no instruction there can make such a value, so nothing will be reported");
  return {
    bytes: editor.finish().bytes,
    reports: places,
    counts: binding && memory ? { set: binding[0], binding: binding[1], bytes: 4 * memory.end } : null,
    features: featuresFor(editor, places > 0, !!memory),
  };
}

/**
 * A shader that computes what the module does, and shows what it did. It keeps the module's ids and debug info, so it is
 * all that `symbolize` and `executions` need. A module from a stream or a file must have been decoded with `keepConstants`.
 */
export function probeShader(
  original: SpirvModule,
  options: ShaderProbeOptions,
): ShaderProbe & {
  /** The probed module. */
  bytes: Uint8Array;
} {
  return probeSharing(original, options, 0);
}
