// Drives the tools that scripts/install-toolchains.sh installs. Importing this puts them first on PATH.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { npy } from "./arrays.js";
import { mustRun } from "./tools.js";

export const TOOLCHAINS = resolve(".toolchains");
export const SOURCES = resolve("test/toolchains/sources");
if (!existsSync(TOOLCHAINS)) throw new Error("the toolchains are not installed; see docs/development.md");
process.env.PATH = `${TOOLCHAINS}/bin${delimiter}${process.env.PATH}`;

/** Runs a script of test/toolchains/python in one of the installed environments. */
export function python(environment: string, script: string, ...args: string[]) {
  return mustRun(`${TOOLCHAINS}/${environment}/bin/python`, ["-B", `test/toolchains/python/${script}`, ...args]);
}

/** From the source's own folder, since the converter records the path that it is given. */
export function convert(source: string, output: string, converter = "model-converter", flags = ["--emit-debug-info"]) {
  mustRun(converter, [...flags, "-i", basename(source), "-o", output], undefined, dirname(source));
  return output;
}

export const vgfDump = (file: string) => JSON.parse(mustRun("vgf_dump", ["-i", file]).text);

/** A module as Arm's own reader finds it. `index` counts every entry of the module table. */
export function dumpedSpirv(file: string, index: number): Uint8Array {
  mustRun("vgf_dump", ["-i", file, "--dump-spirv", `${index}`, "-o", `${file}.${index}.spv`]);
  return new Uint8Array(readFileSync(`${file}.${index}.spv`));
}

function someInput(format: string, dims: number[]): Buffer {
  const length = dims.reduce((total, size) => total * size, 1);
  const isFloat = format === "VK_FORMAT_R32_SFLOAT";
  const values = isFloat
    ? Float32Array.from({ length }, (_, at) => Math.sin(at + 1))
    : Int8Array.from({ length }, (_, at) => at * 37);
  return npy(isFloat ? "<f4" : "|i1", dims, values);
}

/** The environment in which a Vulkan program builds, finds the validation layer, and has lavapipe as its only driver. */
export const LAVAPIPE = {
  VK_DRIVER_FILES: `${TOOLCHAINS}/vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json`,
  VK_ADD_LAYER_PATH: `${TOOLCHAINS}/layers/share/vulkan/explicit_layer.d`,
  LD_LIBRARY_PATH: `${TOOLCHAINS}/vulkan/lib:${TOOLCHAINS}/layers/lib`,
  CPATH: `${TOOLCHAINS}/layers/include`,
  LIBRARY_PATH: `${TOOLCHAINS}/vulkan/lib`,
};

/** Runs a folder's scenario.json through the emulation layer on lavapipe. With `timings`, that folder gets them. */
export function runFolder(folder: string, timings?: string, repeat = 1) {
  const profiling = timings ? `--repeat ${repeat} --emulation-layer-profiling-dump-dir ${timings}` : "";
  const script = `eval "$(emulation_layer)"; scenario_runner --scenario scenario.json ${profiling}`;
  const settings = Object.entries({ ...LAVAPIPE, ...(timings && { VMEL_GRAPH_PROFILING: 1 }) }).map((pair) =>
    pair.join("="),
  );
  return mustRun("env", [...settings, "bash", "-c", script], undefined, folder);
}

/** Runs a VGF through the emulation layer on lavapipe. Gives its output tensors, and the path of each timings file. */
export function runScenario(vgf: string, repeat = 1): { outputs: Buffer[]; timings: string[] } {
  const folder = `${vgf}.run`;
  mkdirSync(join(folder, "timings"), { recursive: true });
  writeFileSync(join(folder, "model.vgf"), readFileSync(vgf));
  const scenario = JSON.parse(mustRun("vgf_dump", ["-i", "model.vgf", "--scenario-template"], undefined, folder).text);
  const outputs: string[] = [];
  for (const { tensor } of scenario.resources) {
    if (tensor?.src) {
      tensor.src = `${tensor.uid}.npy`;
      writeFileSync(join(folder, tensor.src), someInput(tensor.format, tensor.dims));
    } else if (tensor?.dst) {
      tensor.dst = `${tensor.uid}.npy`;
      outputs.push(join(folder, tensor.dst));
    }
  }
  // The template offers to replace each shader. The VGF's own are the ones under test.
  scenario.resources = scenario.resources.filter((resource) => !resource.shader);
  for (const { dispatch_graph } of scenario.commands) delete dispatch_graph.shader_substitutions;
  writeFileSync(join(folder, "scenario.json"), JSON.stringify(scenario));
  runFolder(folder, "timings", repeat);
  const timings = readdirSync(join(folder, "timings")).sort();
  return {
    outputs: outputs.map((path) => readFileSync(path)),
    timings: timings.map((name) => join(folder, "timings", name)),
  };
}

/** Runs one workgroup of a compute shader in the scenario runner, under the validation layers. Gives its only buffer. */
export function runShader(shader: string, bytes: number): { buffer: Uint8Array; log: string } {
  const bindings = [{ set: 0, id: 0, resource_ref: "data" }];
  const scenario = {
    commands: [{ dispatch_compute: { shader_ref: "shader", rangeND: [1, 1, 1], bindings } }],
    resources: [
      { shader: { uid: "shader", src: shader, type: "SPIR-V", entry: "main" } },
      { buffer: { uid: "data", size: bytes, shader_access: "readwrite", dst: `${shader}.npy` } },
    ],
  };
  writeFileSync(`${shader}.json`, JSON.stringify(scenario));
  const script = `
    eval "$(emulation_layer)"
    export VK_DRIVER_FILES=$(echo "$1"/vulkan/share/vulkan/icd.d/lvp_icd.*.json) VK_LOADER_DEBUG=layer
    export LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$1/vulkan/lib:$1/layers/lib"
    export VK_LAYER_PATH="$VK_LAYER_PATH:$1/layers/share/vulkan/explicit_layer.d"
    export VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation:$VK_INSTANCE_LAYERS"
    scenario_runner --scenario "$2"`;
  const { log } = mustRun("bash", ["-c", script, "bash", TOOLCHAINS, `${shader}.json`], undefined, dirname(shader));
  return { buffer: new Uint8Array(readFileSync(`${shader}.npy`).subarray(-bytes)), log };
}
