// What each probe costs a program, as whole runs on lavapipe, with the command's start and the driver's compiling.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { buildDispatcher, runUnderLayers } from "../test/support/layers.js";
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

function timeOf(command: string[]): number {
  const start = performance.now();
  const log = runUnderLayers([`XDG_CACHE_HOME=${FOLDER}`], command, FOLDER);
  if (/ failed\n|nothing was probed/.test(log)) throw new Error(log);
  return performance.now() - start;
}

export function probeFigures(): Figures {
  process.stderr.write("measuring probes\n");
  mkdirSync(FOLDER, { recursive: true });
  buildDispatcher(`${FOLDER}/run-shader`, "examples/run-shader.c");
  const original = `${FOLDER}/original.spv`;
  mustRun("glslang", ["--quiet", "-V", "-gVS", SOURCE, "-o", original]);
  writeFileSync(original, spirvOpt(readFileSync(original), "-O"));
  const program = ["./run-shader", original, `${WORKGROUPS}`];
  return Object.fromEntries(
    PROBES.map((flags) => {
      const probed = [process.execPath, resolve(COMMAND), "probe", ...flags.split(" "), "--", ...program];
      const ratios = Array.from({ length: ROUNDS }, () => timeOf(probed) / timeOf(program));
      return [`probe ${flags}: time over the original's`, median(ratios)];
    }),
  );
}
