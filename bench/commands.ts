// The command, a process at a time.
import { execFileSync, type StdioOptions, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { decodeSync } from "spirv-debuginfo";
import { toolPath } from "../test/support/tools.js";
import { expectAnswer } from "./contenders.js";
import { env } from "./fresh.js";
import { firstQuestion, type Subject, shader } from "./generators.js";
import type { Figures } from "./jobs.js";
import { median } from "./race.js";

export const COMMAND = "dist/cli.cjs";
const INPUT = "build/command-input.spv";

/** The median milliseconds of each Node command line, run in turns. Each must succeed, and print its text. */
export function timeCommands(commands: [words: string[], text: string][], rounds: number): number[] {
  const runs = Array.from({ length: rounds }, () =>
    commands.map(([words, text]) => {
      const start = performance.now();
      const output = execFileSync(process.execPath, words, { env, encoding: "utf8", maxBuffer: 2 ** 28 });
      const milliseconds = performance.now() - start;
      expectAnswer(output.includes(text) ? text : output.slice(0, 200), text);
      return milliseconds;
    }),
  );
  return commands.map((_, at) => median(runs.map((run) => run[at])));
}

function lookupIn(subject: Subject, command: string, ...file: string[]): [string[], string] {
  const { id, answer } = firstQuestion(subject);
  return [[command, "lookup", ...file, `${id}`], answer.split(" ")[0]];
}

export function commandFigures(subject: Subject): Figures {
  const [stripped, sidecar, renumbered] = ["build/stripped.spv", "build/stripped.dbg", "build/renumbered.spv"];
  writeFileSync(INPUT, subject.bytes);
  execFileSync(process.execPath, [COMMAND, "strip", INPUT, "-o", stripped, "--sidecar", sidecar, "--force"]);
  const optimizer = toolPath("spirv-opt");
  if (optimizer) execFileSync(optimizer, ["--skip-validation", "--compact-ids", INPUT, "-o", renumbered]);
  const lookup = lookupIn(subject, COMMAND, INPUT);
  const [plain, withSidecar] = timeCommands([lookup, lookupIn(subject, COMMAND, stripped, "--sidecar", sidecar)], 41);
  const [beside, diff] = timeCommands(
    [lookup, [[COMMAND, "diff", INPUT, optimizer ? renumbered : INPUT], "no loss"]],
    7,
  );
  return {
    "command: lookup with a sidecar, time over that without": withSidecar / plain,
    "command: diff, time over lookup's": diff / beside,
  };
}

const PEAK_HOOK = "./build/peak-hook.cjs";

/** The peak bytes of a Node command line. `input` and `output` are file descriptors. */
export function peakOf(words: string[], status = 0, input?: number, output?: number): number {
  const contents = 'process.on("exit", () => console.error(require("./bench/peak.ts").peakBytes()));';
  buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, platform: "node", outfile: PEAK_HOOK });
  const stdio: StdioOptions = [input ?? "ignore", output ?? "ignore", "pipe"];
  const run = spawnSync(process.execPath, ["-r", PEAK_HOOK, ...words], { env, stdio });
  expectAnswer(`${words[1]} ${run.status}`, `${words[1]} ${status}`);
  return Number(`${run.stderr}`.trimEnd().split("\n").at(-1));
}

type Report = [name: string, words: string[], inputBytes: number, status?: number];

/** Each report's peak memory above an idle Node's, over the size of its input files. */
export function peakFigures(subject: Subject): Figures {
  const timings = "build/timings.csv";
  const csv = `id,time_us\n${subject.questions.map(({ id }) => `${id},${1 + (id % 90)}\n`).join("")}`;
  writeFileSync(timings, csv);
  writeFileSync(INPUT, subject.bytes);
  const idle = peakOf(["-e", "0"]);
  const size = subject.bytes.length;
  const isGraph = decodeSync(subject.bytes).modules[0].code.bodies.some(({ kind }) => kind === "graph");
  const reports: Report[] = [
    ["info", ["info", INPUT], size],
    ["coverage", ["coverage", INPUT], size],
    ["check", ["check", INPUT], size],
    ["size", ["size", INPUT], size],
    ["dump", ["dump", INPUT], size],
    ["dump --json", ["dump", INPUT, "--json"], size],
    ["a source map", ["dump", INPUT, "--format", "source-map"], size],
    ...(isGraph ? ["dot", "model-explorer"] : []).map(
      (format): Report => [format, ["dump", INPUT, "--format", format], size],
    ),
    ["disasm", ["disasm", INPUT], size],
    ["a find that misses", ["find", INPUT, "nothing"], size, 1],
    ["profile", ["profile", INPUT, timings], size + csv.length],
    ["diff", ["diff", INPUT, INPUT], 2 * size],
  ];
  return Object.fromEntries(
    reports.map(([name, words, inputBytes, status]) => [
      `command at ten times the size: peak memory of ${name} over its input`,
      (peakOf([COMMAND, ...words], status) - idle) / inputBytes,
    ]),
  );
}

/** `lookup` on a file, installed from the tarball, over `node -e 0`. */
export function startRatio(path: string, subject: Subject): number {
  const folder = "build/installed";
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder]);
  execFileSync("sh", ["-c", "tar xzf *.tgz"], { cwd: folder });
  const [idle, command] = timeCommands(
    [[["-e", "0"], ""], lookupIn(subject, `${folder}/package/${COMMAND}`, path)],
    41,
  );
  return command / idle;
}

/** How much faster `check` is on a folder when it may choose its threads than on one. */
export function threadGain(files: number, functions: number): number {
  const folder = "build/many";
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (let seed = 0; seed < files; seed++) writeFileSync(`${folder}/${seed}.spv`, shader(functions, seed).bytes);
  const [one, chosen] = timeCommands(
    [["--jobs", "1"], []].map((flags) => [[COMMAND, "check", folder, ...flags], `${files - 1}.spv: ok`]),
    3,
  );
  return one / chosen;
}
