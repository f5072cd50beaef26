import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Bench } from "tinybench";
import { seeded } from "../test/support/random.js";
import { type Answers, CONTENDERS, type ContenderName, expectAnswer } from "./contenders.js";
import type { Subject } from "./generators.js";
import { firstQuestion } from "./workloads.js";

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

const ROUNDS = 5;
const ROUND_MS = 150;
/** A task that takes longer than this is run in one round only. */
const SLOW_MS = 1000;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * Milliseconds for each task. They take turns, so that drift in the machine hits all alike.
 * A round's figure is its mean, which counts garbage collection; the result is the median round.
 */
export async function race<Name extends string>(tasks: Record<Name, () => unknown>): Promise<Record<Name, number>> {
  const means = new Map(Object.keys(tasks).map((name) => [name, [] as number[]]));
  for (let round = 0; round < ROUNDS; round++) {
    // A full collection also drops compiled code, so the last round's garbage goes first and every task warms up after.
    collectGarbage();
    const due = [...means.keys()].filter((name) => !((means.get(name)?.[0] ?? 0) > SLOW_MS));
    for (const heavy of [false, true]) {
      const bench = new Bench({
        time: ROUND_MS,
        iterations: 1,
        warmupTime: ROUND_MS,
        warmupIterations: 1,
        throws: true,
      });
      for (const name of due.filter((each) => each.startsWith("ordinary") === heavy))
        bench.add(name, tasks[name as Name], { async: name.endsWith("Chunks") });
      for (const { name, result } of await bench.run())
        if (result.state === "completed") means.get(name)?.push(result.latency.mean);
    }
  }
  return Object.fromEntries(Array.from(means, ([name, times]) => [name, median(times)])) as Record<Name, number>;
}

/** Bytes in to one checked answer out, for every subject. */
export function firstAnswers(subjects: Subject[]): Promise<Record<ContenderName | "copy", number>> {
  const jobs = subjects.map((subject) => ({
    bytes: subject.bytes,
    ...firstQuestion(subject),
    copy: subject.bytes.slice(),
  }));
  const whole = (name: "wasm" | "js" | "ordinary") => (): void => {
    for (const { bytes, id, answer } of jobs) expectAnswer((CONTENDERS[name](bytes) as Answers).lookup(id), answer);
  };
  const streamed = (name: "wasmChunks" | "jsChunks") => async (): Promise<void> => {
    for (const { bytes, id, answer } of jobs) expectAnswer((await CONTENDERS[name](bytes)).lookup(id), answer);
  };
  const copy = (): void => {
    for (const job of jobs) job.copy.set(job.bytes);
  };
  return race({
    wasm: whole("wasm"),
    js: whole("js"),
    wasmChunks: streamed("wasmChunks"),
    jsChunks: streamed("jsChunks"),
    copy,
    ordinary: whole("ordinary"),
  });
}

const QUERIES = 20_000;

/** Queries a second, in random order, on a module that has answered before. */
export async function queryRates(
  subject: Subject,
): Promise<Record<"lookup" | "find" | "ordinaryLookup" | "ordinaryFind", number>> {
  const random = seeded(3);
  const queries = Array.from({ length: QUERIES }, () => subject.questions[random(subject.questions.length)]).map(
    (question) => ({ ...question, text: question.answer.split(" ")[0] }),
  );
  const [ours, ordinary] = [await CONTENDERS.wasm(subject.bytes), await CONTENDERS.ordinary(subject.bytes)];
  for (const module of [ours, ordinary]) {
    for (const { id, answer, text } of queries) {
      expectAnswer(module.lookup(id), answer);
      if (!module.find(text).some((found) => found.id === id)) throw new Error(`a contender did not find ${text}`);
    }
  }
  const ids = Uint32Array.from(queries, ({ id }) => id);
  // Each answer is stored, so that none can be optimised away.
  const sink: unknown[] = [];
  const lookups = (module: Answers) => (): void => {
    for (let at = 0; at < ids.length; at++) sink[0] = module.locate(ids[at]);
  };
  const finds = (module: Answers) => (): void => {
    for (const { text } of queries) sink[0] = module.find(text);
  };
  const times = await race({
    lookup: lookups(ours),
    find: finds(ours),
    ordinaryLookup: lookups(ordinary),
    ordinaryFind: finds(ordinary),
  });
  return Object.fromEntries(Object.entries(times).map(([name, ms]) => [name, (1000 * QUERIES) / ms])) as typeof times;
}
