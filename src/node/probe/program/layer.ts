// Builds the layer of integrations/vulkan/ with the user's compiler, once for each version of it.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { clip, SpirvError } from "../../../core/base/errors.js";
import { sha256Of } from "../../../symbols/store/format.js";
import { makeFolder, temporaryBeside } from "../../atomic-write.js";

const NAME = "VK_LAYER_SPIRV_DEBUGINFO_probe";
/** It has a thread of its own, so it must stay loaded after the last instance has gone. */
const FLAGS = ["-std=gnu11", "-O2", "-shared", "-fPIC", "-pthread", "-fvisibility=hidden", "-Wl,-z,nodelete"];

function compile(compiler: string, sources: string[], output: string): void {
  const [program, ...words] = compiler.trim().split(/\s+/);
  const headers = process.env.VULKAN_SDK ? ["-I", join(process.env.VULKAN_SDK, "include")] : [];
  const { status, stderr, error } = spawnSync(program, [...words, ...FLAGS, ...headers, ...sources, "-o", output], {
    encoding: "utf8",
  });
  if (status === 0) return;
  const fault = error
    ? `the layer needs a C compiler, and ${program} cannot be run: install gcc or clang, or name one in CC`
    : /vk_layer\.h|vulkan_core\.h/.test(stderr.match(/.*fatal error.*/)?.[0] ?? "")
      ? "the layer needs Vulkan's headers: install libvulkan-dev or vulkan-headers, or set VULKAN_SDK"
      : `${program} could not build the layer: ${clip(stderr.match(/.*error.*/)?.[0] ?? stderr, 400)}`;
  throw new SpirvError("cannot-probe", fault);
}

/** Gives the library's path. `folder` has its sources. */
export function buildLayer(folder: string): string {
  if (process.platform !== "linux")
    throw new SpirvError(
      "cannot-probe",
      "a running program can be probed only on Linux: here, write probed files with probe FOLDER -o FOLDER",
    );
  const compiler = process.env.CC || "cc";
  const files = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  const hash = sha256Of(
    Buffer.concat([Buffer.from(`${process.arch} ${compiler} ${FLAGS}`), ...files.map((file) => readFileSync(file))]),
  );
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "spirv-debuginfo");
  const library = join(cache, `layer-${hash.slice(0, 16)}.so`);
  if (existsSync(library)) return library;
  makeFolder(cache);
  const temporary = temporaryBeside(library);
  try {
    compile(
      compiler,
      files.filter((file) => file.endsWith(".c")),
      temporary,
    );
    renameSync(temporary, library);
  } finally {
    rmSync(temporary, { force: true });
  }
  return library;
}

/** Lists the layer in the channel's folder, and gives the environment in which a program loads it, ahead of any other. */
export function environmentWith(library: string, channel: string): NodeJS.ProcessEnv {
  const layer = {
    name: NAME,
    type: "GLOBAL",
    library_path: library,
    api_version: "1.4.0",
    implementation_version: "1",
    description: "Probes shaders",
  };
  writeFileSync(join(channel, "layer.json"), JSON.stringify({ file_format_version: "1.1.2", layer }));
  const { env } = process;
  const ahead = (name: string, value: string): NodeJS.ProcessEnv => ({
    [name]: [value, env[name] || []].flat().join(delimiter),
  });
  return {
    ...env,
    // The loader ignores the second where the first is set.
    ...ahead(env.VK_LAYER_PATH ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", channel),
    ...ahead("VK_INSTANCE_LAYERS", NAME),
    SPIRV_DEBUGINFO_CHANNEL: channel,
  };
}
