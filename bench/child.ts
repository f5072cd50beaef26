// Measures that need a fresh process. Each prints one JSON value.
import { readFileSync } from "node:fs";
import { decode } from "spirv-debuginfo";
import { CHUNK_BYTES, CONTENDERS, type ContenderName, expectAnswer } from "./contenders.js";
import { peakBytes } from "./peak.js";

export interface Job {
  /** A file of modules, one after another. */
  path: string;
  modules: { byteLength: number; id: number; answer: string }[];
}

export interface FreshResult {
  milliseconds: number;
  /** With the input. */
  peakBytes: number;
  /** With the input, if the contender still holds it once the caller has let go. */
  retainedBytes: number;
}

/** The bytes before and after a long run of `filler`. */
export interface StreamJob {
  head: string;
  filler: string;
  repeats: number;
  tail: string;
  id: number;
  answer: string;
}

function liveBytes(): number {
  for (let pass = 0; pass < 2; pass++) globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function answerAll(name: ContenderName, job: Job, kept: unknown[]): Promise<number> {
  const file = readFileSync(job.path);
  let offset = file.byteOffset;
  const start = performance.now();
  for (const { byteLength, id, answer } of job.modules) {
    const module = await CONTENDERS[name](new Uint8Array(file.buffer, offset, byteLength));
    expectAnswer(module.lookup(id), answer);
    kept.push(module);
    offset += byteLength;
  }
  return performance.now() - start;
}

async function firstAnswer(name: ContenderName, job: Job): Promise<FreshResult> {
  const kept: unknown[] = [];
  const [liveBefore, residentBefore] = [liveBytes(), process.memoryUsage.rss()];
  const milliseconds = await answerAll(name, job, kept);
  await new Promise((resolve) => setTimeout(resolve, 10));
  const result = { milliseconds, peakBytes: peakBytes() - residentBefore, retainedBytes: liveBytes() - liveBefore };
  // A use of the modules, so that they were not collected before they were counted.
  return kept.length > 0 ? result : { ...result, retainedBytes: 0 };
}

async function* reusedChunks({ head, filler, repeats, tail }: StreamJob): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_BYTES);
  let filled = 0;
  for (const [text, times] of [
    [head, 1],
    [filler, repeats],
    [tail, 1],
  ] as const) {
    const part = Buffer.from(text, "base64");
    for (let turn = 0; turn < times; turn++) {
      for (let at = 0; at < part.length; filled %= CHUNK_BYTES) {
        const copied = part.copy(buffer, filled, at);
        at += copied;
        filled += copied;
        if (filled === CHUNK_BYTES) yield buffer;
      }
    }
  }
  yield buffer.subarray(0, filled);
}

async function longStream(consumer: string, job: StreamJob): Promise<Omit<FreshResult, "retainedBytes">> {
  const start = performance.now();
  if (consumer === "idle") for await (const _ of reusedChunks(job));
  else expectAnswer((await decode(reusedChunks(job))).modules[0].lookup(job.id)?.names[0] ?? "", job.answer);
  return { milliseconds: performance.now() - start, peakBytes: peakBytes() };
}

/** How much live memory grows over ten thousand decodes, once the first thousand have warmed everything. */
async function growth(job: Job): Promise<number> {
  const bytes = readFileSync(job.path).subarray(0, job.modules[0].byteLength);
  const { signal } = new AbortController();
  const decodeMany = async (count: number): Promise<number> => {
    for (let turn = 0; turn < count; turn++)
      (await decode(new Response(bytes), { signal })).modules[0].lookup(job.modules[0].id);
    await new Promise((resolve) => setTimeout(resolve, 50));
    return liveBytes();
  };
  const before = await decodeMany(1000);
  return (await decodeMany(10_000)) - before;
}

const [measure, name] = process.argv.slice(2);
const job = JSON.parse(readFileSync(0, "utf8"));
console.log(
  JSON.stringify(
    await (measure === "first"
      ? firstAnswer(name as ContenderName, job)
      : measure === "stream"
        ? longStream(name, job)
        : growth(job)),
  ),
);
