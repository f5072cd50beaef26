import { Bench } from "tinybench";

const LEAST_ROUNDS = 5;
const WARM_UP_ROUNDS = 2;
const RACE_MS = 2500;

const isAsync = (task: () => unknown): boolean => task.constructor.name === "AsyncFunction";

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * The median milliseconds of each task. Each runs once a round, so drift in the machine hits all alike, and none has
 * the cache to itself: a memory copy that is repeated alone is two to three times faster.
 */
export async function race<Name extends string>(tasks: Record<Name, () => unknown>): Promise<Record<Name, number>> {
  const times = new Map(Object.keys(tasks).map((name) => [name, [] as number[]]));
  const end = performance.now() + RACE_MS;
  for (let round = -WARM_UP_ROUNDS; round < LEAST_ROUNDS || performance.now() < end; round++) {
    const bench = new Bench({ time: 0, iterations: 1, warmup: false, throws: true });
    for (const name of times.keys()) bench.add(name, tasks[name as Name], { async: isAsync(tasks[name as Name]) });
    for (const { name, result } of await bench.run())
      if (round >= 0 && result.state === "completed") times.get(name)?.push(result.latency.mean);
  }
  return Object.fromEntries(Array.from(times, ([name, each]) => [name, median(each)])) as Record<Name, number>;
}
