// Rebuilds the binaries, timings and log in examples/ with the real tools. Usage: npm run examples

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { buildDispatcher, GPU_CHECKS, runUnderLayers } from "../test/support/layers.js";
import { convert, runScenario } from "../test/support/toolchains.js";
import { mustRun, spirvAs, spirvDis, spirvOpt } from "../test/support/tools.js";

const SOURCES = resolve("examples/sources");

function compile(source: string, name: string): Uint8Array {
  const compiled = resolve(`build/${name}`);
  mustRun("glslang", ["--quiet", "-V", "-gVS", source, "-o", compiled], undefined, SOURCES);
  // glslang records its working directory and its output's path.
  return spirvAs(
    spirvDis(readFileSync(compiled), "--raw-id").replaceAll(SOURCES, ".").replaceAll(compiled, name),
    "1.0",
  );
}

const net = convert(`${SOURCES}/tiny-net.mlir`, resolve("build/tiny-net.vgf"));
copyFileSync(net, "examples/tiny-net.vgf");
copyFileSync(runScenario(net, 4).timings[0], "examples/tiny-net.timings.json");
writeFileSync("examples/ripple.spv", compile("ripple.frag", "ripple.spv"));
writeFileSync("examples/ripple-optimized.spv", spirvOpt(readFileSync("examples/ripple.spv"), "-O"));
writeFileSync("examples/shade.spv", spirvOpt(compile("shade.comp", "shade.spv"), "-O"));

// The log is of the stripped shader, as a shipped program's would be.
writeFileSync("examples/heat.spv", spirvOpt(compile("heat.comp", "heat.spv"), "-O"));
mustRun(process.execPath, ["dist/cli.cjs", "strip", "examples/heat.spv", "-o", "build/heat.spv"]);
buildDispatcher("build/dispatch");
writeFileSync("examples/heat.log", runUnderLayers(GPU_CHECKS, ["./dispatch", "--named", "heat.spv"], "build"));
