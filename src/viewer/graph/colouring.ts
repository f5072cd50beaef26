import type { Costs } from "../cost/costs.js";
import { highest } from "../cost/costs.js";
import type { Findings, LayerFinding } from "../runs/findings.js";
import { type Child, html } from "../ui/dom.js";

/** How the boxes of the picture are filled and labelled, by their operators' rows. */
export interface Colouring {
  heatOf(rows: number[]): number;
  brief(rows: number[]): string;
  /** Whether the first layer to go wrong is among them. */
  hasFault(rows: number[]): boolean;
  /** The heat that has the full colour, and the legend that says so. */
  scale(heats: number[]): [most: number, legend: Child[]];
}

export function byCost(costs: Costs): Colouring {
  const { measure } = costs;
  return {
    heatOf: (rows) => measure.of(rows)?.value ?? 0,
    brief: (rows) => costs.brief(measure.of(rows)),
    hasFault: () => false,
    scale(heats) {
      const most = highest(heats);
      return [most, most > 0 ? [measure.noun, " 0", html("i"), measure.format(most)] : []];
    },
  };
}

/** A group has the colour of its worst layer. */
export function byFindings({ scale, first, results }: Findings, byRow: Map<number, LayerFinding>): Colouring {
  const worst = (rows: number[]): LayerFinding | undefined =>
    rows
      .flatMap((row) => byRow.get(row) ?? [])
      .sort((a, b) => b.heat - a.heat || Number(a.level === null) - Number(b.level === null))[0];
  return {
    heatOf: (rows) => worst(rows)?.heat ?? 0,
    brief(rows) {
      const shown = worst(rows);
      if (!shown || shown.level === null) return "";
      // A fault after the last layer that was matched would not show.
      const last = byRow.get(highest(rows.filter((row) => byRow.has(row))));
      return last?.level === null ? `${shown.brief} in part` : shown.brief;
    },
    hasFault: (rows) => results.kind === "errors" && !!first && rows.some((row) => byRow.get(row) === first),
    scale: () => [1, [scale[0], html("i"), scale[1]]],
  };
}
