// Runs the probes whose results the browser tests show, on lavapipe. Usage: npm run fixtures:runs
import { copyFileSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { buildDispatcher } from "../test/support/layers.js";
import { recorded } from "../test/support/planted.js";
import { LAVAPIPE, runFolder } from "../test/support/toolchains.js";
import { mustRun } from "../test/support/tools.js";

const [RUNS, WORK] = ["test/fixtures/runs", "build/runs"];
const CLI = resolve("dist/cli.cjs");
const CLAMP = `#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Values { float values[]; };
void main() {
  float value = float(gl_LocalInvocationIndex);
  if (value > 100.0)
    value = 100.0;
  values[gl_LocalInvocationIndex] = value;
}
`;

function emptied(name: string): string {
  rmSync(`${RUNS}/${name}`, { recursive: true, force: true });
  mkdirSync(`${RUNS}/${name}`);
  return `${RUNS}/${name}`;
}

/** Only what `compare` and `profile` read is kept. */
function runModel(name: string, model: string, flags: string[], timedRuns = 0): void {
  const folder = `${WORK}/${name}`;
  mustRun(process.execPath, [CLI, "probe", model, "-o", folder, ...flags]);
  runFolder(folder, timedRuns > 0 ? "." : undefined, timedRuns);
  const kept = emptied(name);
  const isRead = (file: string): boolean =>
    (timedRuns > 0 ? /^(probe|Emul.*)\.json$/ : /^(probe.json|layer-|output_)/).test(file);
  for (const file of readdirSync(folder).filter(isRead)) copyFileSync(`${folder}/${file}`, `${kept}/${file}`);
}

rmSync(WORK, { recursive: true, force: true });
mkdirSync(WORK, { recursive: true });
const NARROW = "conv.int8.narrow.blocks.0.conv2";
runModel("narrow", recorded(`${NARROW}.pte.gz`), ["--input", recorded(`${NARROW}.npz`)]);
for (const module of ["0", "1"]) {
  const [model, reference] = ["pte.gz", "npz"].map((kind) => recorded(`sorting.int8.${kind}`));
  runModel(`delegate-${module}`, model, ["--module", module, "--input", reference]);
  runModel(`timed-${module}`, model, ["--module", module, "--none"], 3);
}

buildDispatcher(`${WORK}/program`, "test/toolchains/program.c");
writeFileSync(`${WORK}/clamp.comp`, CLAMP);
copyFileSync("examples/shade.spv", `${WORK}/shade.spv`);
// With -gVS, glslang would record its working directory.
mustRun("glslang", ["--quiet", "-V", "-g", "clamp.comp", "-o", "clamp.spv"], undefined, WORK);
const settings = Object.entries(LAVAPIPE).map((pair) => pair.join("="));
const probe = [process.execPath, CLI, "probe", "--nan", "--counts", "-o", "run", "--"];
// It exits with 1, for the NaN that it finds.
const script = `"$@" sh -c './program clamp.spv && ./program shade.spv'; test $? = 1`;
mustRun("env", [...settings, "sh", "-c", script, "sh", ...probe], undefined, WORK);
cpSync(`${WORK}/run`, emptied("program"), { recursive: true });
