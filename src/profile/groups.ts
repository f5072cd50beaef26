import { Column, cached, distinct } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { Location } from "../index.js";
import { functionText } from "../reports/describe.js";
import { LazyList } from "../reports/lazy-list.js";
import { NO_NAME } from "../reports/name-column.js";
import { PairTable } from "../reports/pair-table.js";
import { ownFrame } from "../reports/python-frames.js";
import type { Costs } from "./costs.js";
import type { Operators } from "./operators.js";
import type { Grouping, ProfileRow } from "./profile.js";

export const NO_LOCATION = "(no location)";

/** The text of a row's group, or NO_NAME. */
type Namer = (row: number, label: number) => number;

function sourceLine(location: Location): string | null {
  const { file, line } = ownFrame(location);
  return line === null ? null : `${file}:${line}`;
}

/** The fewest parts of a name that tell layers apart. */
export function telltaleDepth(costs: Costs): number {
  let first: string[] | undefined;
  let [shared, longest] = [Infinity, 1];
  costs.forEach((_, rows, label) => {
    for (const row of rows) {
      const { parts } = costs.operators.pathOf(row, label);
      if (parts.length === 0) continue;
      first ??= parts;
      let same = 0;
      while (same < parts.length && parts[same] === first[same]) same++;
      shared = Math.min(shared, same);
      longest = Math.max(longest, parts.length);
    }
  });
  return Math.min(shared + 1, longest);
}

function namerFor(operators: Operators, by: Grouping, depth: number): Namer {
  const { module, texts } = operators;
  const numbers = new Map<string, number>();
  const numberOf = (text: string | null): number =>
    text === null ? NO_NAME : cached(numbers, text, () => texts.add(text));
  const locate = (row: number): Location => module.lookupRow(row) as Location;
  const enclosing = (row: number): number => {
    const name = locate(row).function;
    return numberOf(name && functionText(name));
  };
  const layer: Namer = (row, label) => {
    const text = operators.layerOf(row, label);
    return text === NO_NAME ? enclosing(row) : text;
  };
  const prefix: Namer = (row, label) => {
    const { parts, separator } = operators.pathOf(row, label);
    const text = parts.slice(0, depth).join(separator);
    return text === "" ? NO_NAME : texts.add(text);
  };
  const namers = new Map<Grouping, Namer>([
    ["layer", layer],
    ["prefix", prefix],
    ["line", (row) => numberOf(sourceLine(locate(row)))],
    ["function", enclosing],
    ["op", (row) => numberOf(module.code.opName(row))],
  ]);
  const namer = namers.get(by);
  if (!namer)
    throw new SpirvError("bad-timings", `timings are grouped by ${[...namers.keys()].join(", ")}, not by ${by}`);
  return namer;
}

/** Sums the costs by group, costliest first. `timed` counts the instructions that any group covers. */
export function groupCosts(
  costs: Costs,
  by: Grouping,
  depth: number,
): { total: number; timed: number; rows: LazyList<ProfileRow> } {
  const { texts, module } = costs.operators;
  const namer = namerFor(costs.operators, by, depth);
  const textOf = (name: number): string | null => (name === NO_NAME ? null : texts.text(name));
  const nameAll = (rows: Iterable<number>, label: number): number => {
    const each = distinct(Array.from(rows, (row) => namer(row, label)));
    return each.length > 1
      ? texts.add(each.map((name) => textOf(name) ?? NO_LOCATION).join(" + "))
      : (each[0] ?? NO_NAME);
  };
  // By 1 + a name: 1 + its group. Then, by group: its name, time and count.
  const groups = new Column(new Uint32Array(0));
  const names = new Int32Array(costs.count);
  const times = new Float64Array(costs.count);
  const counts = new Uint32Array(costs.count);
  // By row: 1 + the first group that covers it. Few rows are in a second.
  const homes = new Uint32Array(module.code.count);
  const visits = new PairTable();
  let [total, timed, count] = [0, 0, 0];
  costs.forEach((time, rows, label) => {
    const name = rows.length === 1 ? namer(rows[0], label) : nameAll(rows, label);
    while (groups.length <= name + 1) groups.push(0);
    groups.data[name + 1] ||= ++count;
    const group = groups.data[name + 1] - 1;
    names[group] = name;
    times[group] += time;
    total += time;
    for (const row of rows) {
      if (homes[row] === 0) {
        homes[row] = group + 1;
        timed++;
      } else if (homes[row] === group + 1 || !visits.isNew(group, row)) continue;
      counts[group]++;
    }
  });
  const order = new Uint32Array(count).map((_, group) => group).sort((a, b) => times[b] - times[a]);
  const rows = new LazyList(count, (at): ProfileRow => {
    const group = order[at];
    const time = times[group];
    return { name: textOf(names[group]), time, share: total ? time / total : 0, count: counts[group] };
  });
  return { total, timed, rows };
}
