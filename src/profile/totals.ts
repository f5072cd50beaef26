// A spreadsheet's totals, which must not be counted again.
import { sum } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { badTimings } from "./table.js";
import type { Sample } from "./timings.js";

const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt):?$/i;
/** This near, a row is a total whatever its digits. */
const EXACT = 1e-3;
/** Further off than this, an unlabelled row is as likely to be time that belongs to nothing. */
const NEAR = 0.05;

export const isTotalLabel = (cell: string): boolean => TOTAL.test(cell);

function inDoubt({ row }: Sample): SpirvError {
  return badTimings(
    'it has no key, and may be a total or time that belongs to nothing: label it "total", or move it up',
    row,
  );
}

class Sum {
  time = 0;
  count = 0;
  largest = 0;

  add({ time }: Sample): void {
    this.time += time;
    this.count++;
    this.largest = Math.max(this.largest, time);
  }
}

/** Each cell is rounded by up to half a `step`, and so is the total, which was worked out before the rounding. */
function addsUp(
  total: Sample,
  { time, count, largest }: Pick<Sum, "time" | "count" | "largest">,
  step: number,
): boolean {
  const gap = Math.abs(time - total.time);
  if (count === 0) return false;
  if (gap <= total.time * EXACT) return true;
  const isLabelled = total.key !== "";
  const slack = (count * step + (isLabelled ? total.step : step)) / 2;
  if (gap > slack * (1 + EXACT)) return false;
  if (isLabelled) return true;
  if (total.time <= largest) return false;
  if (gap <= total.time * NEAR) return true;
  throw inDoubt(total);
}

/**
 * Leaves out each row that adds up others: those of its run, those since the last total, or all.
 * `isName` tells of a key whether the module has a layer of that name, such as "sum".
 */
export function withoutTotals(samples: Sample[], isName: (key: string) => boolean): Sample[] {
  const step = samples.reduce((finest, sample) => Math.min(finest, sample.step), Infinity);
  const isLabelled = (sample?: Sample): boolean => !!sample && isTotalLabel(sample.key) && !isName(sample.key);
  const all = new Sum();
  let [run, section] = [new Sum(), new Sum()];
  const kept = samples.filter((sample, at) => {
    if (sample.run !== samples[at - 1]?.run) [run, section] = [new Sum(), new Sum()];
    const next = samples[at + 1];
    const isLast = next?.run !== sample.run || isLabelled(next) || (at === samples.length - 2 && next.key === "");
    const mayBeTotal = isLabelled(sample) || (sample.key === "" && isLast);
    if (mayBeTotal && [all, run, section].some((rows) => addsUp(sample, rows, step))) {
      section = new Sum();
      return false;
    }
    for (const rows of [all, run, section]) rows.add(sample);
    return true;
  });

  const [first, ...rest] = kept;
  const below = { time: sum(rest.map(({ time }) => time)), count: rest.length, largest: 0 };
  const result = isLabelled(first) && addsUp(first, below, step) ? rest : kept;
  const wrong = result.find(isLabelled);
  if (wrong) {
    const fault = `${wrong.row.where}: "${wrong.key}" is not the sum of the other rows: add what is missing, or delete it`;
    throw new SpirvError("timings-mismatch", `in the timings, ${fault}`, wrong.row.offset());
  }
  // If only some runs end in their sum, that is chance or a mistake.
  const stay = new Set(result);
  const runEnds = samples.filter(({ key, run }, at) => key === "" && run !== (samples[at + 1]?.run ?? run));
  const lastRun = samples.slice(-1).filter(({ key }) => key === "" && runEnds.some((end) => !stay.has(end)));
  const odd = [...runEnds, ...lastRun].find((end) => stay.has(end) !== stay.has(runEnds[0]));
  if (odd) throw inDoubt(odd);
  return result;
}
