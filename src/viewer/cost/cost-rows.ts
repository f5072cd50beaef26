import { sum } from "../../core/base/collections.js";
import { groupCharges, rowsCovered } from "../../jobs/profile/breakdown.js";
import { type Grouping as By, type Namer, namerFor } from "../../jobs/profile/namers.js";
import type { Operators } from "../../jobs/profile/operators.js";
import type { Target } from "../../jobs/profile/targets.js";
import type { Amount, Charge, Measure } from "./measure.js";

/** A way to sum costs. */
export interface Grouping {
  /** What its column is headed. */
  noun: string;
  nameOf: Namer;
  /** Its names are `file:line`. */
  isPath?: boolean;
}

export interface CostRow {
  /** Several for a cost that covers several groups; none for one that has no instruction. */
  names: string[];
  rows: number[];
  amount?: Amount;
}

/** Those of a charge's rows that a search has left; or a row that costs nothing. */
interface Piece extends Target {
  charge?: Charge;
}

/** One of the ways that `profile` groups by. */
export function groupingBy(operators: Operators, by: By, noun: string): Grouping {
  return { noun, nameOf: namerFor(operators, { by, depth: null }), isPath: by === "line" };
}

function amountOf(pieces: Piece[]): Amount | undefined {
  const shares = pieces.flatMap(({ rows, charge }) =>
    charge ? { value: charge.value, share: rows.length / charge.rows.length || 1 } : [],
  );
  if (shares.length === 0) return undefined;
  return {
    value: sum(shares.map(({ value, share }) => (value ?? 0) * share)),
    isSplit: shares.some(({ share }) => share < 1),
    isPartial: shares.some(({ value }) => value === null),
  };
}

/** The costs of some rows, in the groups that `profile` would make, and in the rows' order. */
export function costRows(
  rows: number[],
  { noun, nameOf }: Grouping,
  measure: Measure | undefined,
  isAll: boolean,
): CostRow[] {
  const order = new Map(rows.map((row, at) => [row, at]));
  const charged = (measure?.charges ?? [])
    .map((charge): Piece => ({ rows: charge.rows.filter((row) => order.has(row)), label: charge.label, charge }))
    .filter((piece) => piece.rows.length > 0 || (isAll && piece.charge?.rows.length === 0));
  const free = rows.filter((row) => !measure?.chargesOf(row).length).map((row) => ({ rows: [row] }));
  const position = (piece: Piece): number => order.get(piece.rows[0]) ?? rows.length;
  const pieces = [...charged, ...free].sort((a, b) => position(a) - position(b));
  return groupCharges(pieces, nameOf).map(({ names, charges }) => ({
    names: names.map((name) => name ?? `(no ${noun.toLowerCase()})`),
    rows: rowsCovered(charges),
    amount: amountOf(charges),
  }));
}
