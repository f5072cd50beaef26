// Runs programs under `probe`, on lavapipe.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { CLI, type scratch } from "./command.js";
import { LAVAPIPE } from "./toolchains.js";
import { mustRun, spirvOpt } from "./tools.js";

export const lineIn = (text: string, wanted: string) => text.split("\n").findIndex((line) => line.includes(wanted)) + 1;

export function programsIn(path: ReturnType<typeof scratch>) {
  const env = {
    ...process.env,
    ...LAVAPIPE,
    MESA_SHADER_CACHE_DISABLE: "true",
    VK_INSTANCE_LAYERS: "VK_LAYER_KHRONOS_validation",
    VK_LAYER_CHECK_SHADERS_CACHING: "0",
    XDG_CACHE_HOME: path("cache"),
  };
  const run = ([program, ...words]: string[], settings = {}) =>
    spawnSync(program, words, { cwd: path(""), env: { ...env, ...settings }, encoding: "utf8" });
  const probe = (flags: string[], command: string[], settings = {}) =>
    run([process.execPath, CLI, "probe", ...flags, "--", ...command], settings);
  return {
    env,
    run,
    probe,
    /** With the summary, which is the last line of standard error. */
    probeJson(flags: string[], command: string[], settings = {}) {
      const result = probe(["--json", ...flags], command, settings);
      return { ...result, ...JSON.parse(result.stderr.trimEnd().split("\n").at(-1) ?? ""), exit: result.status };
    },
    compile(source: string, flags = ["-gVS"], isOptimised = false) {
      const output = path(`${basename(source)}${flags.join("")}${isOptimised ? ".O" : ""}.spv`);
      mustRun("glslang", ["--quiet", "-V", ...flags, basename(source), "-o", output], undefined, dirname(source));
      return isOptimised ? path(basename(output), spirvOpt(readFileSync(output), "-O")) : output;
    },
  };
}

/** The kinds of error that the validation layer has logged. */
export const complaintsIn = ({ stdout, stderr }: { stdout: string; stderr: string }) => [
  ...new Set((stdout + stderr).match(/VUID-[\w-]+/g)),
];
