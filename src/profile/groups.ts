import { Column, distinct } from "../base/collections.js";
import { LazyList } from "../base/lazy-list.js";
import { NO_NAME } from "../export/name-column.js";
import { PairTable } from "../export/pair-table.js";
import type { Costs } from "./costs.js";
import { type GroupedBy, NO_LOCATION, namerFor } from "./namers.js";
import type { ProfileRow } from "./profile.js";

/** Sums the costs by group, costliest first. `timed` counts the instructions that any group covers. */
export function groupCosts(
  costs: Costs,
  grouped: GroupedBy,
): { total: number; timed: number; rows: LazyList<ProfileRow> } {
  const { texts, module } = costs.operators;
  const namer = namerFor(costs.operators, grouped);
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
