import { addTo } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import type { SpirvModule } from "../../model/module.js";
import { explorerGraphId } from "../export/graph-exports.js";
import { printable } from "../text/printable.js";
import { unparse } from "./csv.js";
import { NO_LOCATION } from "./namers.js";
import type { ProfileComparison, Tabled } from "./profile.js";
import type { Profile } from "./types.js";
import type { RunProfile } from "./whole-run.js";

/** Model Explorer's node data, by graph id. */
export type Overlay = Record<
  string,
  { results: Record<string, { value: number }>; gradient: { stop: number; bgColor: string }[] }
>;

/** Without the noise that summing leaves in the last digits. */
const tidy = (value: number): number => Number(value.toPrecision(12));

export function csvLine(cells: (string | number)[]): string {
  // Quoting keeps a ";" inside its cell where that is the spreadsheet's delimiter.
  const quotes = (value: unknown): boolean => typeof value === "string" && value.includes(";");
  return `${unparse([cells], { escapeFormulae: /^\s*[=+\-@]/, newline: "\n", quotes })}\n`;
}

export function* csvLines(result: Tabled | ProfileComparison): IterableIterator<string> {
  const unit = result.unit === "cycles" ? "cycles" : result.unit === "ms" ? "time_ms" : "time";
  const name = (row: { name: string | null }): string => printable(row.name ?? NO_LOCATION);
  if ("total" in result) {
    yield csvLine([result.by, unit, "share", "count"]);
    for (const row of result.rows) yield csvLine([name(row), tidy(row.time), tidy(row.share), row.count]);
  } else {
    yield csvLine([result.by, `before_${unit}`, `after_${unit}`, `change_${unit}`]);
    for (const row of result.rows) yield csvLine([name(row), ...[row.before, row.after, row.change].map(tidy)]);
  }
}

/** A name that starts like a formula gets a leading quote, so a spreadsheet keeps it as text. */
export function profileToCsv(result: Tabled | ProfileComparison): string {
  return [...csvLines(result)].join("");
}

/** `stacks` is read twice. */
export function* foldedLines(
  stacks: Iterable<Profile["stacks"][number]>,
  unit: Profile["unit"],
): IterableIterator<string> {
  let scale = unit === "ms" ? 1e6 : 1;
  if (unit === "units") for (const { time } of stacks) if (!Number.isInteger(time)) scale = 1e6;
  let exact = 0;
  for (const { frames, time } of stacks) {
    // Rounding the running total keeps the sum true.
    const count = Math.round(exact + time * scale) - Math.round(exact);
    exact += time * scale;
    yield `${frames.map((frame) => printable(frame).replaceAll(";", ",")).join(";")} ${count}\n`;
  }
}

/** Folded stacks, for flamegraph.pl, inferno and speedscope. They want whole numbers, so times are in nanoseconds. */
export function profileToFolded({ stacks, unit }: Pick<Profile, "stacks" | "unit">): string {
  return [...foldedLines(stacks, unit)].join("");
}

/** The overlay for the graph file that `toModelExplorer` writes. Of a whole run, it takes this module's part. */
export function profileToOverlay(
  module: SpirvModule,
  { instructions }: Pick<Profile | RunProfile, "instructions">,
): Overlay {
  const { code } = module;
  const entryPoints = new Map<number, string[]>();
  for (const row of code.rowsWith(Op.GraphEntryPointARM))
    addTo(entryPoints, code.word(row, 1), code.literalString(row, 2));
  const times = new Map<number | null, number>();
  for (const each of instructions)
    if (!("module" in each) || each.module === module.index) times.set(each.id, (times.get(each.id) ?? 0) + each.time);
  const gradient = [
    { stop: 0, bgColor: "#fff7ec" },
    { stop: 1, bgColor: "#d7301f" },
  ];
  return Object.fromEntries(
    code.bodies
      .filter(({ kind }) => kind === "graph")
      .map(({ id: graph, start, end }) => {
        const timed = Array.from(code.ids.subarray(start + 1, end)).filter((id) => times.has(id));
        return [
          explorerGraphId(module.index, { id: graph, entryPoints: entryPoints.get(graph) ?? [] }),
          { results: Object.fromEntries(timed.map((id) => [id, { value: tidy(times.get(id) ?? 0) }])), gradient },
        ];
      }),
  );
}
