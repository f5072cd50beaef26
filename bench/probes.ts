// What each probe costs a shader, as whole runs on lavapipe, compiling included.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { buildDispatcher, LAYERS, PRINTF, runUnderLayers } from "../test/support/layers.js";
import { mustRun, spirvOpt } from "../test/support/tools.js";
import { COMMAND } from "./commands.js";
import type { Figures } from "./jobs.js";
import { median } from "./race.js";

const FOLDER = resolve("build/probes");
const SOURCE = "bench/lighting.comp";
const [WORKGROUPS, ROUNDS] = [2000, 5];
const LINE =
  readFileSync(SOURCE, "utf8")
    .split("\n")
    .findIndex((line) => line.includes("total +=")) + 1;

const PROBES = [
  "--nan",
  "--nan --inf",
  "--nan --function specular",
  `--print total --at lighting.comp:${LINE} --invocation 5`,
  "--counts",
  "--counts --function tone",
];

function timeOf(shader: string, settings: string[]): number {
  const start = performance.now();
  const log = runUnderLayers(settings, ["./run-shader", shader, `${WORKGROUPS}`], FOLDER);
  if (/ failed\n/.test(log)) throw new Error(log);
  return performance.now() - start;
}

export function probeFigures(): Figures {
  process.stderr.write("measuring probes\n");
  mkdirSync(FOLDER, { recursive: true });
  buildDispatcher(`${FOLDER}/run-shader`, "examples/run-shader.c");
  const [original, probed] = [`${FOLDER}/original.spv`, `${FOLDER}/probed.spv`];
  mustRun("glslang", ["--quiet", "-V", "-gVS", SOURCE, "-o", original]);
  writeFileSync(original, spirvOpt(readFileSync(original), "-O"));
  return Object.fromEntries(
    PROBES.map((flags) => {
      mustRun(process.execPath, [COMMAND, "probe", original, "-o", probed, ...flags.split(" ")]);
      const settings = flags.includes("--counts") ? LAYERS : PRINTF;
      const ratios = Array.from({ length: ROUNDS }, () => timeOf(probed, settings) / timeOf(original, settings));
      return [`probe ${flags}: time over the original's`, median(ratios)];
    }),
  );
}
