// `profile`, for the buffer that a probe counted in.

import { groupBy, memoized } from "../../core/base/collections.js";
import { counterFunction } from "../../jobs/probe/shader/marks.js";
import { type CountedShader, NOTHING_COUNTED } from "../../jobs/profile/counts-buffer.js";
import type { Executions } from "../../jobs/profile/executions.js";
import {
  HIDDEN_COPIES,
  mayHideCopies,
  plainRow,
  type TracedRow,
  tracedExecutions,
} from "../../jobs/profile/executions.js";
import { csvLine } from "../../jobs/profile/formats.js";
import { lcovOf } from "../../jobs/profile/lcov.js";
import { countText } from "../../jobs/text/describe.js";
import { plural } from "../../jobs/text/plural.js";
import { printable } from "../../jobs/text/printable.js";
import type { SpirvModule } from "../../model/module.js";
import { countsInFolder, isProgramFolder } from "../../node/probe/program/run-folder.js";
import { identityOf } from "../../node/same-file.js";
import { sourcesUnder } from "../../node/source-files.js";
import { filesUnder, isFolder } from "../../node/walk.js";
import { type Arguments, Exit, type Flags, oneOf, UsageError } from "../arguments.js";
import { isCountsFile } from "../counts-file.js";
import { openModel, quoters } from "../open.js";
import { print, printJson, printTable, warn, warnerOnce, write, writeEach } from "../output.js";
import { readTextFile } from "../read-text.js";

const FOR_TIMINGS = ["depth", "frame", "column", "decimal", "graph", "skip", "stat", "max"] as const;

/** A module, or a folder of them that were probed together. */
async function modulesIn(path: string, flags: Flags): Promise<SpirvModule[]> {
  const modules: SpirvModule[] = [];
  for (const file of isFolder(path) ? filesUnder(path, { onWarning: warn }) : [path])
    modules.push(...(await openModel(file, flags)).modules.slice(0, 1));
  const counted = isFolder(path) ? modules.filter(({ code }) => counterFunction(code)) : modules;
  if (counted.length === 0) throw new UsageError(`counts go with what probe --counts wrote, and ${path} is not that`);
  return counted;
}

/** Overlapping patterns can name a run twice. */
function eachOnce(paths: string[]): string[] {
  const names = [...groupBy(paths, (path) => identityOf(path, 0)).values()];
  for (const [, again] of names) if (again) warn(`${again} is named twice, and counts once`);
  return names.map(([first]) => first);
}

function programShaders(folder: string): CountedShader[] {
  const { shaders, invocation, uncounted } = countsInFolder(folder);
  if (invocation) warn(`${folder} counts only invocation ${invocation}`);
  if (uncounted > 0) warn(`${folder} has no counts for ${plural(uncounted, "shader")} of the program`);
  return shaders;
}

/** A program's folder has its own counts. Anything else is followed by its runs' buffers. */
async function shadersIn(paths: string[], flags: Flags): Promise<CountedShader[]> {
  const shaders = eachOnce(paths.filter(isProgramFolder)).flatMap(programShaders);
  const probes: { path: string; runs: string[] }[] = [];
  for (const path of paths.filter((each) => !isProgramFolder(each))) {
    const runs = probes.at(-1)?.runs;
    if (runs && (runs.length === 0 || isCountsFile(path))) runs.push(path);
    else probes.push({ path, runs: [] });
  }
  for (const { path, runs } of probes) {
    if (runs.length === 0)
      throw new UsageError(`${path} is not a probe's buffer or a probed program's folder, and has no buffer after it`);
    const buffers = await Promise.all(eachOnce(runs).map(readTextFile));
    shaders.push(...(await modulesIn(path, flags)).map((module) => ({ module, buffers })));
  }
  return shaders;
}

/** genhtml must open each file, so it gets only the text of that name which is under `--source-root`, or else which came first. */
function lcovText(rowsBy: (by: "line" | "function") => TracedRow[], root: string | undefined): string {
  const paths: string[] = [];
  const read =
    root === undefined
      ? undefined
      : sourcesUnder(root, { onRead: (path) => paths.push(path), onWarning: warnerOnce() });
  const chosen = new Map<string, string>();
  for (const [name, rows] of groupBy([...rowsBy("line"), ...rowsBy("function")], ({ recordedFile }) => recordedFile)) {
    const texts = [...new Map(rows.map(({ file, module }) => [file, module]))];
    const found = texts.find(([, module]) => read?.(name, module));
    if (name !== "") chosen.set(found?.[0] ?? name, (found && paths.at(-1)) || name);
    if (name === "") warn("lcov leaves out the shaders that have no file name");
    else if (texts.length > 1)
      warn(
        `lcov has only one of the ${texts.length} texts of ${name}: ${found ? "that under --source-root" : "the first"}`,
      );
  }
  return lcovOf(
    (by) => rowsBy(by).filter(({ file }) => chosen.has(file)),
    (file) => chosen.get(file) ?? file,
  );
}

async function printRows(by: Executions["by"], rows: TracedRow[], flags: Flags): Promise<void> {
  const quoter = memoized(await quoters(flags));
  const cells = rows.map(({ executions, name, module, recordedFile, line }) => [
    countText(executions),
    name,
    by === "line" ? (quoter(module)(recordedFile, line)?.trim() ?? "") : "",
  ]);
  printTable([by === "line" ? " executions" : " calls", by, ""], cells);
  const ran = rows.filter((row) => row.executions > 0).length;
  print(`${ran} of ${plural(rows.length, by === "line" ? "line" : "function")} ran`);
  if (ran === 0) warn(NOTHING_COUNTED);
}

export async function counts({ operands, flags }: Arguments): Promise<Exit> {
  const stray = FOR_TIMINGS.find((flag) => flags[flag] !== undefined);
  if (stray) throw new UsageError(`--${stray} is for timings, not for a probe's counts`);
  const format =
    oneOf(flags, "format", ["table", "json", "csv", "lcov"] as const) ?? (flags.json === undefined ? "table" : "json");
  const by = oneOf(flags, "by", ["line", "function", "callee"] as const) ?? "line";
  const shaders = await shadersIn(operands, flags);
  if (shaders.some(({ module }) => mayHideCopies(module))) warn(HIDDEN_COPIES);
  if (shaders.length > 1 && shaders.some(({ module }) => module.sources.every(({ text }) => !text)))
    warn("a module has no source text, so check that all were compiled from one version of their sources");
  const rowsBy = memoized((each: Executions["by"]) => tracedExecutions(shaders, each, operands.some(isFolder)));
  const rows = rowsBy(by);
  const second = rows.find(({ file, recordedFile }) => file !== recordedFile);
  if (second && format !== "lcov")
    warn(
      `different texts have the name "${second.recordedFile}", so they are counted apart, as ${second.file} and so on`,
    );
  const root = flags["source-root"];
  if (format === "lcov") write(lcovText(rowsBy, root));
  else if (format === "json") printJson({ by, rows: rows.map(plainRow) });
  else if (format === "csv")
    writeEach([[by, "executions"], ...rows.map((row) => [printable(row.name), row.executions])].map(csvLine));
  else await printRows(by, rows, flags);
  return Exit.Success;
}
