import { cached } from "../../base/collections.js";
import type { Amount, Charge, Measure } from "./measure.js";

/** A way to sum costs. */
export interface Grouping {
  /** What its column is headed. */
  noun: string;
  nameOf(row: number): string | null;
  /** Its names are `file:line`. */
  isPath?: boolean;
}

export interface CostRow {
  /** Several for a cost that covers several groups; none for one that has no instruction. */
  names: string[];
  rows: number[];
  amount?: Amount;
}

/** Sums the costs of some rows by group, in the groups' order. A cost that covers several groups has a row of its own. */
export function costRows(
  rows: number[],
  { noun, nameOf }: Grouping,
  measure: Measure | undefined,
  isAll: boolean,
): CostRow[] {
  const table = new Map<string, CostRow>();
  const rowFor = (names: string[]): CostRow => cached(table, names.join("\0"), () => ({ names, rows: [] }));
  const named = (row: number): string => nameOf(row) ?? `(no ${noun.toLowerCase()})`;
  const add = (target: CostRow, { value, rows: sharers }: Charge, count: number): void => {
    target.amount ??= { value: 0, isSplit: false, isPartial: false };
    target.amount.value += (value ?? 0) * (count < sharers.length ? count / sharers.length : 1);
    target.amount.isSplit ||= count < sharers.length;
    target.amount.isPartial ||= value === null;
  };

  const shared = new Map<Charge, number[]>();
  for (const row of rows) {
    const own = rowFor([named(row)]);
    own.rows.push(row);
    for (const charge of measure?.chargesOf(row) ?? []) {
      if (charge.rows.length === 1) add(own, charge, 1);
      else cached(shared, charge, () => []).push(row);
    }
  }
  for (const [charge, sharers] of shared) {
    const target = rowFor([...new Set(sharers.map(named))]);
    if (target.names.length > 1) target.rows = [...new Set(target.rows.concat(sharers))];
    add(target, charge, sharers.length);
  }
  for (const charge of (isAll && measure?.charges) || []) if (charge.rows.length === 0) add(rowFor([]), charge, 0);
  // A group whose every cost is shared would otherwise have a second row, which says that it is free.
  const sharing = new Set([...shared.values()].flat());
  return [...table.values()].filter(({ amount, rows }) => amount || !rows.every((row) => sharing.has(row)));
}
