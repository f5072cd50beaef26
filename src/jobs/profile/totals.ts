// A spreadsheet's totals, which must not be counted again.
import { SpirvError } from "../../core/base/errors.js";
import type { Samples } from "./samples.js";
import { badTimings, type Place } from "./table.js";

const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt):?$/i;
/** This near, a row is a total whatever its digits. */
const EXACT = 1e-3;
/** Further off than this, an unlabelled row is as likely to be time that belongs to nothing. */
const NEAR = 0.05;

export const isTotalLabel = (cell: string): boolean => TOTAL.test(cell);

function inDoubt(place: Place): SpirvError {
  return badTimings(
    'it has no key, and may be a total or time that belongs to nothing: label it "total", or move it up',
    place,
  );
}

class Sum {
  time = 0;
  count = 0;
  largest = 0;

  add(time: number): void {
    this.time += time;
    this.count++;
    this.largest = Math.max(this.largest, time);
  }
}

/** Each cell is rounded by up to half a `step`, and so is the total, which was worked out before the rounding. */
function addsUp(samples: Samples, sample: number, { time, count, largest }: Sum): boolean {
  const total = samples.times[sample];
  const step = samples.finestStep;
  const gap = Math.abs(time - total);
  if (count === 0) return false;
  if (gap <= total * EXACT) return true;
  const isLabelled = samples.key(sample) !== "";
  const slack = (count * step + (isLabelled ? samples.step(sample) : step)) / 2;
  if (gap > slack * (1 + EXACT)) return false;
  if (isLabelled) return true;
  if (total <= largest) return false;
  if (gap <= total * NEAR) return true;
  throw inDoubt(samples.placeOf(sample));
}

const enum Key {
  Other,
  Empty,
  Total,
}

/**
 * Leaves out each row that adds up others: those of its run, those since the last total, or all.
 * `isName` tells of a key whether the module has a layer of that name, such as "sum".
 */
export function withoutTotals(samples: Samples, isName: (key: string) => boolean): Uint32Array {
  const { times, runs } = samples;
  const count = times.length;
  const keys = new Uint8Array(count).map((_, sample) => {
    const key = samples.key(sample);
    return key === "" ? Key.Empty : isTotalLabel(key) && !isName(key) ? Key.Total : Key.Other;
  });
  const stays = new Uint8Array(count);
  const kept = new Uint32Array(count);
  const all = new Sum();
  let [run, section] = [new Sum(), new Sum()];
  for (let at = 0; at < count; at++) {
    if (at > 0 && runs[at] !== runs[at - 1]) [run, section] = [new Sum(), new Sum()];
    const isLast =
      runs[at + 1] !== runs[at] || keys[at + 1] === Key.Total || (at === count - 2 && keys[at + 1] === Key.Empty);
    const mayBeTotal = keys[at] === Key.Total || (keys[at] === Key.Empty && isLast);
    if (mayBeTotal && [all, run, section].some((rows) => addsUp(samples, at, rows))) section = new Sum();
    else {
      stays[at] = 1;
      kept[all.count] = at;
      for (const rows of [all, run, section]) rows.add(times[at]);
    }
  }

  let result = kept.subarray(0, all.count);
  if (keys[kept[0]] === Key.Total) {
    const below = new Sum();
    for (const sample of result.subarray(1)) below.add(times[sample]);
    if (addsUp(samples, kept[0], below)) result = result.subarray(1);
  }
  const wrong = result.find((sample) => keys[sample] === Key.Total);
  if (wrong !== undefined) {
    const { where, offset } = samples.placeOf(wrong);
    const fault = `${where}: "${samples.key(wrong)}" is not the sum of the other rows: add what is missing, or delete it`;
    throw new SpirvError("timings-mismatch", `in the timings, ${fault}`, offset);
  }
  // If only some runs end in their sum, that is chance or a mistake.
  const ends: number[] = [];
  for (let at = 0; at < count - 1; at++) if (keys[at] === Key.Empty && runs[at] !== runs[at + 1]) ends.push(at);
  if (keys[count - 1] === Key.Empty && ends.some((end) => !stays[end])) ends.push(count - 1);
  const odd = ends.find((end) => stays[end] !== stays[ends[0]]);
  if (odd !== undefined) throw inDoubt(samples.placeOf(odd));
  return result;
}
