// Drives the measures that need a fresh process.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { instructionsOf } from "../test/support/builder.js";
import { vgf } from "../test/support/containers.js";
import type { FreshResult, Job, StreamJob } from "./child.js";
import { type ContenderName, expectAnswer } from "./contenders.js";
import { graph, type Subject, shader } from "./generators.js";
import { median } from "./warm.js";
import { firstQuestion } from "./workloads.js";

const CHILD = "build/bench-child.js";
buildSync({
  entryPoints: ["bench/child.ts"],
  outfile: CHILD,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});

/** Loading extra certificates can triple Node's start-up, which would flatter every ratio against it. */
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

function inChild<T>(words: string[], job: Job | StreamJob): T {
  return JSON.parse(
    execFileSync(process.execPath, ["--expose-gc", CHILD, ...words], {
      input: JSON.stringify(job),
      encoding: "utf8",
      env,
    }),
  );
}

function jobOf(subjects: Subject[]): Job {
  const path = "build/modules.bin";
  writeFileSync(path, Buffer.concat(subjects.map(({ bytes }) => bytes)));
  return {
    path,
    modules: subjects.map((subject) => ({ byteLength: subject.bytes.length, ...firstQuestion(subject) })),
  };
}

export function freshResults<Name extends ContenderName>(
  subjects: Subject[],
  names: Name[],
  rounds: number,
): Record<Name, FreshResult> {
  const job = jobOf(subjects);
  const runs = Array.from({ length: rounds }, () => names.map((name) => inChild<FreshResult>(["first", name], job)));
  const middle = (at: number, key: keyof FreshResult): number => median(runs.map((run) => run[at][key]));
  const entries = names.map((name, at) => [
    name,
    {
      milliseconds: middle(at, "milliseconds"),
      peakBytes: middle(at, "peakBytes"),
      retainedBytes: middle(at, "retainedBytes"),
    },
  ]);
  return Object.fromEntries(entries);
}

export function memoryGrowth(): number {
  return inChild(["growth", ""], jobOf([shader(3)]));
}

/** Peak memory and time for a 2 GiB stream, less and over those of a consumer that does nothing with it. */
export function longStream(kind: "container weights" | "inline composites"): { extraBytes: number; timeRatio: number } {
  const total = 2 ** 31;
  const subject = graph(200, 1);
  const { offset, words } = instructionsOf(subject.bytes).find((each) => each.words.length > 10_000) ?? {
    offset: 0,
    words: [],
  };
  const end = offset + 4 * words.length;
  const parts =
    kind === "container weights"
      ? [vgf([{ code: subject.bytes }], { weightBytes: total }), new Uint8Array(65536).fill(1), new Uint8Array(0)]
      : [subject.bytes.subarray(0, offset), subject.bytes.subarray(offset, end), subject.bytes.subarray(end)];
  const [head, filler, tail] = parts.map((part) => Buffer.from(part).toString("base64"));
  const job = { head, filler, tail, repeats: Math.ceil(total / parts[1].length), ...firstQuestion(subject) };
  const [idle, ours] = ["idle", "decode"].map((consumer) => inChild<FreshResult>(["stream", consumer], job));
  return { extraBytes: ours.peakBytes - idle.peakBytes, timeRatio: ours.milliseconds / idle.milliseconds };
}

/** The median milliseconds of each Node command line, run in turns. */
function timeCommands(commands: string[][], rounds: number, check: (output: string, at: number) => void): number[] {
  const runs = Array.from({ length: rounds }, () =>
    commands.map((words, at) => {
      const start = performance.now();
      const { stdout } = spawnSync(process.execPath, words, { env, encoding: "utf8", maxBuffer: 2 ** 28 });
      const milliseconds = performance.now() - start;
      check(stdout, at);
      return milliseconds;
    }),
  );
  return commands.map((_, at) => median(runs.map((run) => run[at])));
}

/** `lookup` on a file, over `node -e 0`. */
export function commandRatio(path: string, subject: Subject): number {
  const { id, answer } = firstQuestion(subject);
  const [idle, command] = timeCommands(
    [
      ["-e", "0"],
      ["dist/cli.cjs", "lookup", path, `${id}`],
    ],
    41,
    (output, at) => at === 1 && expectAnswer(output.split("\n")[1], `  layer ${answer}`),
  );
  return command / idle;
}

/** How much faster `check` is on a folder when it may choose its threads, and when it is given two, than on one. */
export function threadGains(files: number, functions: number): { chosen: number; two: number } {
  const folder = "build/many";
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (let seed = 0; seed < files; seed++) writeFileSync(`${folder}/${seed}.spv`, shader(functions, seed).bytes);
  const commands = [["--jobs", "1"], [], ["--jobs", "2"]].map((flags) => ["dist/cli.cjs", "check", folder, ...flags]);
  const [one, chosen, two] = timeCommands(commands, 3, (output) =>
    expectAnswer(`${output.match(/: ok$/gm)?.length}`, `${files}`),
  );
  return { chosen: one / chosen, two: one / two };
}
