// A profile's long lists. A cost that covers several instructions is split evenly among them.
import { Column } from "../base/collections.js";
import { LazyList } from "../base/lazy-list.js";
import { PairTable } from "../export/pair-table.js";
import type { Location } from "../model/location.js";
import { functionText } from "../text/describe.js";
import type { Charges } from "./costs.js";
import { NO_LOCATION } from "./namers.js";
import type { Operators } from "./operators.js";
import type { Profile } from "./profile.js";

const DEEPEST_STACK = 256;

export function timedInstructions(costs: Charges): LazyList<Profile["instructions"][number]> {
  const { code } = costs.operators.module;
  const times = new Float64Array(code.count);
  const isTimed = new Uint8Array(code.count);
  costs.forEach((time, rows) => {
    for (const row of rows) {
      times[row] += time / rows.length;
      isTimed[row] = 1;
    }
  });
  const timed = new Column(new Uint32Array(0));
  for (let row = 0; row < code.count; row++) if (isTimed[row]) timed.push(row);
  return new LazyList(timed.length, (at) => {
    const row = timed.data[at];
    return { id: code.ids[row] || null, offset: code.offsetOf(row), op: code.opName(row), time: times[row] };
  });
}

function framesOf(operators: Operators, row: number, label: number): string[] {
  const { module } = operators;
  const { parts } = operators.pathOf(row, label);
  if (parts.length > 0) return [...parts, module.code.opName(row)];
  const location = module.lookupRow(row) as Location;
  if (location.line === null) return [NO_LOCATION, location.op];
  return [...location.callers.slice(0, DEEPEST_STACK).reverse(), location]
    .map((frame) => functionText(frame.function))
    .concat(`${location.file}:${location.line}`);
}

/** Equal stacks are found by a hash of their frames. Each is kept as the first row and label that gave it. */
export function timedStacks(costs: Charges): LazyList<Profile["stacks"][number]> {
  const { operators } = costs;
  let most = 0;
  costs.forEach((_, rows) => {
    most += Math.max(rows.length, 1);
  });
  const stacks = new PairTable();
  const [rowOf, labelOf, times] = [new Int32Array(most), new Int32Array(most), new Float64Array(most)];
  const framesAt = (row: number, label: number): string[] =>
    row < 0 ? [NO_LOCATION] : framesOf(operators, row, label);
  const add = (row: number, label: number, time: number): void => {
    const key = JSON.stringify(framesAt(row, label));
    const hash = operators.texts.hashOf(key);
    for (let rivals = 0; ; rivals++) {
      const { count } = stacks;
      const stack = stacks.add(hash, rivals);
      if (stack === count) [rowOf[stack], labelOf[stack]] = [row, label];
      else if (JSON.stringify(framesAt(rowOf[stack], labelOf[stack])) !== key) continue;
      times[stack] += time;
      return;
    }
  };
  costs.forEach((time, rows, label) => {
    if (rows.length === 0) add(-1, label, time);
    for (const row of rows) add(row, label, time / rows.length);
  });
  return new LazyList(stacks.count, (at) => ({ frames: framesAt(rowOf[at], labelOf[at]), time: times[at] }));
}
