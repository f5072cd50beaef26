// Whole commands on a folder of modules, and a model's first load. SPIRV-Tools gets every core that we do.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { decodeSync, type EngineName } from "spirv-debuginfo";
import { COMMAND } from "../commands.js";
import { env } from "../fresh.js";
import type { Figures } from "../jobs.js";
import { median, race } from "../race.js";
import { OPTIMIZER_FLAGS } from "../spirv-tools.js";
import { modulesUnder } from "./corpus.js";

const OUTPUT = "build/everyday/output";

/** The median milliseconds of each program, run in turns, each into an empty folder. A finding is no failure. */
function timePrograms<Name extends string>(
  programs: Record<Name, string[]>,
  rounds: number,
  input = "",
): Record<Name, number> {
  const times = new Map(Object.keys(programs).map((name) => [name as Name, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, each] of times) {
      rmSync(OUTPUT, { recursive: true, force: true });
      mkdirSync(OUTPUT, { recursive: true });
      const [program, ...words] = programs[name];
      const start = performance.now();
      const { status, stderr, error } = spawnSync(program, words, { env, input, maxBuffer: 2 ** 28 });
      each.push(performance.now() - start);
      if (status !== 0 && status !== 1) throw new Error(`${name} failed: ${error ?? stderr}`);
    }
  }
  return Object.fromEntries(Array.from(times, ([name, each]) => [name, median(each)])) as Record<Name, number>;
}

const ours = (...words: string[]): string[] => [process.execPath, COMMAND, ...words];

/** Runs a shell command for each line of standard input, which it has as `$f`. */
function onEveryCore(command: string): string[] {
  const loop = `for f; do ${command}; done`;
  return ["xargs", "-d", "\n", "-n", "16", "-P", `${availableParallelism()}`, "sh", "-c", loop, "sh"];
}

async function wasmGain(files: string[]): Promise<number> {
  const subjects = files.map((file) => {
    const bytes = new Uint8Array(readFileSync(file));
    const { locations } = decodeSync(bytes).modules[0];
    return { bytes, ...locations[locations.length >> 1] };
  });
  const askEach = (engine: EngineName) => (): void => {
    for (const { bytes, offset = 20, line } of subjects) {
      const answer = decodeSync(bytes, { engine }).modules[0].lookupOffset(offset);
      if (line !== undefined && answer?.line !== line) throw new Error(`${engine} gave another line`);
    }
  };
  const { wasm, js } = await race({ wasm: askEach("wasm"), js: askEach("js") });
  return js / wasm;
}

export async function folderFigures(folder: string): Promise<Figures> {
  const files = modulesUnder(folder);
  const all = timePrograms(
    {
      strip: ours("strip", folder, "-o", `${OUTPUT}/shipped`),
      inJs: ours("strip", folder, "-o", `${OUTPUT}/shipped`, "--engine", "js"),
      store: ours("strip", folder, "-o", `${OUTPUT}/shipped`, "--store", `${OUTPUT}/symbols`),
      optimizer: onEveryCore(`spirv-opt ${OPTIMIZER_FLAGS.join(" ")} "$f" -o "${OUTPUT}/\${f##*/}" || exit`),
      check: ours("check", folder),
      validator: onEveryCore('spirv-val "$f" || [ $? = 1 ]'),
    },
    5,
    `${files.join("\n")}\n`,
  );
  const [one] = files.toSorted((a, b) => statSync(a).size - statSync(b).size).slice(files.length >> 1);
  const { idle, native, ...single } = timePrograms(
    {
      idle: [process.execPath, "-e", "0"],
      native: ["spirv-dis", one],
      lookup: ours("lookup", one, "@20"),
      check: ours("check", one),
      strip: ours("strip", one, "-o", `${OUTPUT}/one.spv`),
      disasm: ours("disasm", one),
    },
    15,
  );
  return {
    files: files.length,
    "input, MB": files.reduce((total, file) => total + statSync(file).size, 0) / 1e6,
    "strip the folder: times faster than spirv-opt": all.optimizer / all.strip,
    "strip it into a store: times faster than spirv-opt, which keeps nothing": all.optimizer / all.store,
    "strip the folder: times faster in Wasm than in our JS": all.inJs / all.strip,
    "check the folder: times faster than spirv-val, which checks more": all.validator / all.check,
    "milliseconds for the folder: strip": all.strip,
    "milliseconds for the folder: strip into a store": all.store,
    "milliseconds for the folder: spirv-opt": all.optimizer,
    "milliseconds for the folder: check": all.check,
    "milliseconds for the folder: spirv-val": all.validator,
    "a first answer from every module, warm: times faster in Wasm than in our JS": await wasmGain(files),
    ...Object.fromEntries(
      Object.entries(single).map(([name, time]) => [`${name} of one shader: time over node -e 0`, time / idle]),
    ),
    "disasm of one shader: time over spirv-dis": single.disasm / native,
  };
}

export function modelFigures(file: string): Figures {
  const load = (kind: string): number =>
    Number(execFileSync(process.execPath, ["bench/everyday/load.js", file, kind], { env }));
  const rounds = Array.from({ length: 21 }, () => [load("ours"), load("empty")]);
  const [tapped, empty] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  return {
    files: 1,
    "input, MB": statSync(file).size / 1e6,
    "first load through DebugInfoStream: time over an empty TransformStream": tapped / empty,
  };
}
