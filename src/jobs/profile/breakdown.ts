// A profile's lists. In those of instructions and stacks, a cost that covers several is split evenly.
import { cached, distinct, sum } from "../../core/base/collections.js";
import type { Location } from "../../core/lookup/location.js";
import { functionText } from "../text/describe.js";
import type { Charges } from "./charges.js";
import { type GroupedBy, type Namer, NO_LOCATION, namerFor } from "./namers.js";
import type { Operators } from "./operators.js";
import type { Target } from "./targets.js";
import type { Profile, ProfileRow } from "./types.js";

const DEEPEST_STACK = 256;

/** Charges by the names of what they cover. One that covers several groups goes in neither, but in a group of them all. */
export function groupCharges<Each extends Target>(
  charges: Each[],
  namer: Namer,
): { names: (string | null)[]; charges: Each[] }[] {
  const groups = new Map<string, { names: (string | null)[]; charges: Each[] }>();
  for (const charge of charges) {
    const names = distinct(charge.rows.map((row) => namer(row, charge.label)));
    cached(groups, JSON.stringify(names), () => ({ names, charges: [] })).charges.push(charge);
  }
  return [...groups.values()];
}

export const rowsCovered = (charges: Target[]): number[] => distinct(charges.flatMap(({ rows }) => rows));

/** Sums the costs by group, costliest first. */
export function groupCosts(modules: Charges[], grouped: GroupedBy): Pick<Profile, "total" | "rows"> {
  const groups = new Map<string | null, ProfileRow>();
  for (const module of modules) {
    for (const { names, charges } of groupCharges(module.charges, namerFor(module.operators, grouped))) {
      const name = names.length > 1 ? names.map((each) => each ?? NO_LOCATION).join(" + ") : (names[0] ?? null);
      const group = cached(groups, name, () => ({ name, time: 0, share: 0, count: 0 }));
      for (const { amount } of charges) group.time += amount;
      group.count += rowsCovered(charges).length;
    }
  }
  const total = sum(modules.flatMap(({ charges }) => charges.map(({ amount }) => amount)));
  const rows = Array.from(groups.values(), (group) => ({ ...group, share: total ? group.time / total : 0 }));
  return { total, rows: rows.sort((a, b) => b.time - a.time) };
}

export function timedInstructions({ operators, charges }: Charges): Profile["instructions"] {
  const { code } = operators.module;
  const times = new Map<number, number>();
  for (const { amount, rows } of charges)
    for (const row of rows) times.set(row, (times.get(row) ?? 0) + amount / rows.length);
  return [...times]
    .sort(([a], [b]) => a - b)
    .map(([row, time]) => ({ id: code.ids[row] || null, offset: code.offsetOf(row), op: code.opName(row), time }));
}

function framesOf(operators: Operators, row: number, label?: string): string[] {
  const { module } = operators;
  const { parts } = operators.pathOf(row, label);
  if (parts.length > 0) return [...parts, module.code.opName(row)];
  const location = module.lookupRow(row) as Location;
  if (location.line === null) return [NO_LOCATION, location.op];
  return [...location.callers.slice(0, DEEPEST_STACK).reverse(), location]
    .map((frame) => functionText(frame.function))
    .concat(`${location.file}:${location.line}`);
}

export function timedStacks({ operators, charges }: Charges): Profile["stacks"] {
  const stacks = new Map<string, Profile["stacks"][number]>();
  const add = (frames: string[], time: number): void => {
    cached(stacks, JSON.stringify(frames), () => ({ frames, time: 0 })).time += time;
  };
  for (const { amount, rows, label } of charges) {
    if (rows.length === 0) add([NO_LOCATION], amount);
    for (const row of rows) add(framesOf(operators, row, label), amount / rows.length);
  }
  return [...stacks.values()];
}
