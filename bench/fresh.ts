// Drives the measures that need a fresh process.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { instructionsOf } from "../test/support/builder.js";
import { vgf } from "../test/support/containers.js";
import type { FreshResult, Job, StreamJob } from "./child.js";
import type { ContenderName } from "./contenders.js";
import { firstQuestion, graph, type Subject, shader } from "./generators.js";
import { median } from "./race.js";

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
export const env: NodeJS.ProcessEnv = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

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

/** Peak memory and time for a 2 GiB stream, less and over those of a consumer that does nothing with it. Null puts the weights in a container. */
export function longStream(compositeWords: number | null): { extraBytes: number; timeRatio: number } {
  const total = 2 ** 31;
  const subject = graph(200, 1, compositeWords ?? undefined);
  const { offset, words } = instructionsOf(subject.bytes).find((each) => each.words.length > 60) ?? {
    offset: 0,
    words: [],
  };
  const end = offset + 4 * words.length;
  const parts =
    compositeWords === null
      ? [vgf([{ code: subject.bytes }], { weightBytes: total }), new Uint8Array(65536).fill(1), new Uint8Array(0)]
      : [subject.bytes.subarray(0, offset), subject.bytes.subarray(offset, end), subject.bytes.subarray(end)];
  const [head, filler, tail] = parts.map((part) => Buffer.from(part).toString("base64"));
  const job = { head, filler, tail, repeats: Math.ceil(total / parts[1].length), ...firstQuestion(subject) };
  const [idle, ours] = ["idle", "decode"].map((consumer) => inChild<FreshResult>(["stream", consumer], job));
  return { extraBytes: ours.peakBytes - idle.peakBytes, timeRatio: ours.milliseconds / idle.milliseconds };
}
