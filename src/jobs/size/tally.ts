// What each instruction of a module costs.
import { cached, sum } from "../../core/base/collections.js";
import { bytesAt } from "../../model/code-runs.js";
import type { SpirvModule } from "../../model/module.js";
import { operatorCosts } from "../../model/operators.js";
import type { Charges } from "../profile/charges.js";
import { type GroupedBy, namerFor } from "../profile/namers.js";
import type { Operators } from "../profile/operators.js";
import { functionText } from "../text/describe.js";
import type { Figures, Measure, SizeRow } from "./figures.js";

const HEADER_BYTES = 20;

/** NaN is a figure that cannot be known. */
interface Cost {
  row: number;
  bytes: number;
  /** Only an operator has this: how much a shader does cannot be told from its text. */
  work?: { macs: number; activationBytes: number; weights: [key: number, bytes: number][] };
}

/** A graph's operators, or else every instruction of a shader. `weights` has the unused ones too. */
function costsOf({ module, graphs }: Operators): { costs: Cost[]; weights: [key: number, bytes: number][] } {
  const { code } = module;
  if (graphs.length === 0)
    return { costs: shippedRows(module).map((row) => ({ row, bytes: bytesAt(module, row) })), weights: [] };
  const { rows, macs, activationBytes, weightStarts, weightUses, weights: table } = operatorCosts(module);
  const weights = Array.from(table.keys, (key, at): [number, number] => [key, table.bytes[at]]);
  const costs = Array.from(rows, (row, at) => {
    const used = Array.from(weightUses.subarray(weightStarts[at], weightStarts[at + 1]), (weight) => weights[weight]);
    return {
      row,
      bytes: 4 * code.length(row),
      work: { macs: macs[at], activationBytes: activationBytes[at], weights: used },
    };
  });
  return { costs, weights };
}

/** All but what a sidecar put back. */
export function shippedRows({ code }: SpirvModule): number[] {
  return Array.from(code.ids.keys()).filter((row) => !code.isRestored(row));
}

class Sum {
  instructions = 0;
  bytes = 0;
  private work?: { macs: number; activationBytes: number; weights: Map<number, number> };

  add({ bytes, work }: Cost): void {
    this.instructions++;
    this.bytes += bytes;
    if (work) this.addWork(work);
  }

  addWork({ macs, activationBytes, weights }: NonNullable<Cost["work"]>): void {
    this.work ??= { macs: 0, activationBytes: 0, weights: new Map() };
    this.work.macs += macs;
    this.work.activationBytes += activationBytes;
    for (const [key, bytes] of weights) this.work.weights.set(key, bytes);
  }

  get figures(): Figures {
    const { instructions, bytes, work } = this;
    const known = (figure = Number.NaN): number | null => (Number.isFinite(figure) ? figure : null);
    const weightBytes = known(work && sum(work.weights.values()));
    return { instructions, bytes, macs: known(work?.macs), weightBytes, activationBytes: known(work?.activationBytes) };
  }
}

/** Every byte of a shader is in some group. */
function groupNamer(operators: Operators, grouped: GroupedBy): (row: number) => string | null {
  const { code } = operators.module;
  const namer = namerFor(operators, grouped);
  if (operators.graphs.length > 0 || grouped.by === "op") return namer;
  return (row) => {
    const body = code.bodyAt(row);
    if (code.isDebug(row)) return "(debug info)";
    if (!body) return "(declarations)";
    // Code whose source function is not known goes by the OpFunction that holds it.
    const isByFunction = grouped.by !== "line" && grouped.by !== "prefix";
    return namer(row) ?? (isByFunction ? functionText(code.nameOf(body.id) ?? `%${body.id}`) : null);
  };
}

/** A weight counts once for each group that uses it, and once for the total. */
export function tally(modules: Operators[], grouped: GroupedBy): { total: Figures; rows: SizeRow[] } {
  const total = new Sum();
  const groups = new Map<string | null, Sum>();
  const groupOf = (name: string | null): Sum => cached(groups, name, () => new Sum());
  for (const operators of modules) {
    const { costs, weights } = costsOf(operators);
    if (operators.graphs.length > 0) total.addWork({ macs: 0, activationBytes: 0, weights });
    else
      for (const each of [total, groupOf(grouped.by === "op" ? "(header)" : "(declarations)")])
        each.bytes += HEADER_BYTES;
    const nameOf = groupNamer(operators, grouped);
    for (const cost of costs) for (const each of [total, groupOf(nameOf(cost.row))]) each.add(cost);
  }
  return { total: total.figures, rows: Array.from(groups, ([name, { figures }]) => ({ name, ...figures })) };
}

/**
 * One measure, for the formats that `profile` has. What is unknown or 0 is left out, and so is all of a shader but its
 * functions. A shared weight goes to its first user.
 */
export function chargesOf(modules: Operators[], measure: Measure): Charges[] {
  const charged = new Set<number>();
  const amountOf = ({ bytes, work }: Cost): number => {
    if (measure === "bytes" || measure === "instructions") return measure === "bytes" ? bytes : 1;
    if (measure !== "weightBytes") return work?.[measure] ?? 0;
    return sum((work?.weights ?? []).map(([key, size]) => (charged.has(key) ? 0 : charged.add(key) && size)));
  };
  return modules.map((operators) => {
    const { code } = operators.module;
    const charges = costsOf(operators)
      .costs.filter(({ row }) => code.bodyAt(row) && !code.isDebug(row))
      .map((cost) => ({ amount: amountOf(cost), rows: [cost.row] }));
    return { operators, charges: charges.filter(({ amount }) => amount > 0 && amount < Infinity) };
  });
}
