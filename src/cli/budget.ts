// `--max MEASURE=N`, for size and profile.
import { Exit, type Flags, UsageError } from "./arguments.js";
import { warn } from "./output.js";

const SCALES: Readonly<Record<string, number>> = {
  "": 1,
  k: 1e3,
  K: 1e3,
  M: 1e6,
  G: 1e9,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
};

export type Budget = [measure: string, most: number];

export function budgetsOf({ max }: Flags, measures: readonly string[]): Budget[] {
  return (max ?? [])
    .flatMap((list) => list.split(","))
    .map((pair) => {
      const [, measure, number, scale = ""] =
        /^(\w+)=(\d+(?:\.\d+)?(?:e\d+)?)(?:(k|[KMG]i?)B?)?$/.exec(pair.trim()) ?? [];
      if (!measures.includes(measure))
        throw new UsageError(
          `--max takes MEASURE=N, with an N such as 1500, 2.5M or 64KiB, and one of ${measures.join(", ")}; not "${pair}"`,
        );
      return [measure, Number(number) * SCALES[scale]];
    });
}

/** A figure that is unknown passes no budget, and is over none. */
export function checkBudgets(budgets: Budget[], figures: Record<string, number | null>): Exit {
  let status: Exit = Exit.Success;
  for (const [measure, most] of budgets) {
    const figure = figures[measure] ?? null;
    const shown = figure && Number(figure.toPrecision(12));
    if (shown === null) warn(`there is no figure for ${measure}, so its budget cannot be checked`);
    else if (shown > most) warn(`over budget: ${measure} is ${shown}, and may be at most ${most}`);
    else continue;
    status = Math.max(status, shown === null ? Exit.Failure : Exit.Finding);
  }
  return status;
}
