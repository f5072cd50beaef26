// npm run fuzz -- [--seed N] [--cases N] [--seconds N]. A failing case is run alone with --seed ITS_NUMBER --cases 1.
import { parseArgs } from "node:util";
import { runCase } from "./run-case.js";

const MOST_FAULTS = 10;
const SLOW_MS = 2000;

const { values } = parseArgs({
  options: { seed: { type: "string" }, cases: { type: "string" }, seconds: { type: "string" } },
});
const first = Number(values.seed ?? 0);
const cases = Number(values.cases ?? Infinity);
const deadline = Date.now() + 1000 * Number(values.seconds ?? (values.cases ? Infinity : 60));
const outcomes = new Map<string, number>();
let faults = 0;
let done = 0;

for (; done < cases && Date.now() < deadline && faults < MOST_FAULTS; done++) {
  const start = Date.now();
  try {
    const outcome = await runCase(first + done);
    if (Date.now() - start > SLOW_MS) throw new Error(`it took ${Date.now() - start} ms`);
    outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  } catch (error) {
    faults++;
    console.error(`case ${first + done}: ${(error as Error).stack?.slice(0, 1500)}`);
  }
}
console.log(Array.from(outcomes, ([outcome, count]) => `${outcome} ${count}`).join(", "));
console.log(`${done - faults} passed, ${faults} failed`);
process.exitCode = faults > 0 ? 1 : 0;
