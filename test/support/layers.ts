// Runs shaders on lavapipe, under the real validation layers.
import { LAVAPIPE, TOOLCHAINS } from "./toolchains.js";
import { mustRun, tool } from "./tools.js";

export const LAYERS = ["VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LAYER_CHECK_SHADERS_CACHING=0"];
export const GPU_CHECKS = [...LAYERS, "VK_LAYER_GPUAV_ENABLE=1", "VK_LAYER_VALIDATE_CORE=0"];
export const PRINTF = [
  ...LAYERS,
  "VK_LAYER_PRINTF_ONLY_PRESET=1",
  "VK_LAYER_PRINTF_VERBOSE=1",
  "VK_LAYER_PRINTF_TO_STDOUT=1",
];

export function buildDispatcher(program: string, source = "test/toolchains/dispatch.c") {
  const flags = [`-I${TOOLCHAINS}/layers/include`, `${TOOLCHAINS}/vulkan/lib/libvulkan.so.1`];
  mustRun("cc", [source, ...flags, "-o", program]);
}

/** The log of a run. A driver may crash on a shader that the layers have complained of. */
export function runUnderLayers(settings: string[], command: string[], folder: string): string {
  const environment = [...Object.entries(LAVAPIPE).map((pair) => pair.join("=")), "MESA_SHADER_CACHE_DISABLE=true"];
  return tool("env", [...environment, ...settings, ...command], undefined, folder).log;
}
