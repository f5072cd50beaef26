// Rebuilds the binaries and timings in examples/ with the real tools. Usage: npm run examples
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { convert, runScenario } from "../test/support/toolchains.js";
import { mustRun, spirvAs, spirvDis, spirvOpt } from "../test/support/tools.js";

const SOURCES = resolve("examples/sources");

function ripple(): Uint8Array {
  const compiled = resolve("build/ripple.spv");
  mustRun("glslang", ["--quiet", "-V", "-gVS", "ripple.frag", "-o", compiled], undefined, SOURCES);
  // glslang records its working directory and its output's path.
  return spirvAs(
    spirvDis(readFileSync(compiled), "--raw-id").replaceAll(SOURCES, ".").replaceAll(compiled, "ripple.spv"),
    "1.0",
  );
}

const net = convert(`${SOURCES}/tiny-net.mlir`, resolve("build/tiny-net.vgf"));
copyFileSync(net, "examples/tiny-net.vgf");
copyFileSync(runScenario(net, 4).timings[0], "examples/tiny-net.timings.json");
writeFileSync("examples/ripple.spv", ripple());
writeFileSync("examples/ripple-optimized.spv", spirvOpt(readFileSync("examples/ripple.spv"), "-O"));
