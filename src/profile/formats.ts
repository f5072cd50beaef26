import type { SpirvModule } from "../index.js";
import { explorerGraphId } from "../reports/graph-exports.js";
import { printable } from "../reports/printable.js";
import { unparse } from "./csv.js";
import { NO_LOCATION, type Profile, type ProfileComparison } from "./profile.js";

/** Model Explorer's node data, by graph id. */
export type Overlay = Record<
  string,
  { results: Record<string, { value: number }>; gradient: { stop: number; bgColor: string }[] }
>;

/** Without the noise that summing leaves in the last digits. */
const tidy = (value: number): number => Number(value.toPrecision(12));

/** A name that starts like a formula gets a leading quote, so a spreadsheet keeps it as text. */
export function profileToCsv(result: Profile | ProfileComparison): string {
  const unit = result.unit === "cycles" ? "cycles" : result.unit === "ms" ? "time_ms" : "time";
  const name = (row: { name: string | null }): string => printable(row.name ?? NO_LOCATION);
  const rows =
    "total" in result
      ? [
          [result.by, unit, "share", "count"],
          ...result.rows.map((row) => [name(row), tidy(row.time), tidy(row.share), row.count]),
        ]
      : [
          [result.by, `before_${unit}`, `after_${unit}`, `change_${unit}`],
          ...result.rows.map((row) => [name(row), ...[row.before, row.after, row.change].map(tidy)]),
        ];
  // Quoting keeps a ";" inside its cell where that is the spreadsheet's delimiter.
  const quotes = (value: unknown): boolean => typeof value === "string" && value.includes(";");
  return `${unparse(rows, { escapeFormulae: /^\s*[=+\-@]/, newline: "\n", quotes })}\n`;
}

/** Folded stacks, for flamegraph.pl, inferno and speedscope. They want whole numbers, so times are in nanoseconds. */
export function profileToFolded({ stacks, unit }: Profile): string {
  const scale =
    unit === "cycles" ? 1 : unit === "ms" ? 1e6 : stacks.every(({ time }) => Number.isInteger(time)) ? 1 : 1e6;
  let exact = 0;
  return stacks
    .map(({ frames, time }) => {
      // Rounding the running total keeps the sum true.
      const count = Math.round(exact + time * scale) - Math.round(exact);
      exact += time * scale;
      return `${frames.map((frame) => printable(frame).replaceAll(";", ",")).join(";")} ${count}\n`;
    })
    .join("");
}

/** The overlay for the graph file that `toModelExplorer` writes. */
export function profileToOverlay(module: SpirvModule, { instructions }: Profile): Overlay {
  const times = new Map(instructions.map(({ id, time }) => [id, time]));
  const gradient = [
    { stop: 0, bgColor: "#fff7ec" },
    { stop: 1, bgColor: "#d7301f" },
  ];
  return Object.fromEntries(
    module.graphs.map((graph) => {
      const timed = graph.operations.filter(({ id }) => times.has(id));
      return [
        explorerGraphId(module.index, graph),
        { results: Object.fromEntries(timed.map(({ id }) => [id, { value: tidy(times.get(id) ?? 0) }])), gradient },
      ];
    }),
  );
}
