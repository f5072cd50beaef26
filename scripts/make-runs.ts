// Runs the probes whose results the browser tests show, on lavapipe. Usage: npm run fixtures:runs
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { buildDispatcher, PRINTF, runUnderLayers } from "../test/support/layers.js";
import { runFolder } from "../test/support/toolchains.js";
import { mustRun } from "../test/support/tools.js";

const RUNS = "test/fixtures/runs";
const probe = (...words: string[]): unknown => mustRun(process.execPath, ["dist/cli.cjs", "probe", ...words]);

rmSync(RUNS, { recursive: true, force: true });
mkdirSync(RUNS, { recursive: true });
for (const [name, model, input] of [
  ["miscalibrated", "examples/accuracy/miscalibrated.pte", "examples/accuracy/image.npy"],
  ["sound", "examples/accuracy/sound.pte", "examples/accuracy/image.npy"],
]) {
  const folder = `build/runs/${name}`;
  probe(model, "-o", folder, "--input", input, "--force");
  runFolder(folder);
  mkdirSync(`${RUNS}/${name}`);
  const { taps } = JSON.parse(readFileSync(`${folder}/probe.json`, "utf8"));
  for (const file of ["probe.json", ...taps.map(({ result }: { result: string }) => result)])
    copyFileSync(`${folder}/${file}`, `${RUNS}/${name}/${file}`);
}

probe("examples/shade.spv", "-o", `${RUNS}/shade.spv`, "--nan", "--inf", "--counts");
buildDispatcher("build/run-shader", "examples/run-shader.c");
writeFileSync(`${RUNS}/shade.log`, runUnderLayers(PRINTF, ["./run-shader", resolve(`${RUNS}/shade.spv`)], "build"));
writeFileSync(`${RUNS}/shade.counts`, readFileSync("build/buffer-1.bin").subarray(0, 256));
