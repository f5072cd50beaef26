// `profile`, for the buffer that a probe counted in.

import type { CountedShader, Executions } from "../../jobs/profile/executions.js";
import { executions, HIDDEN_COPIES, mayHideCopies } from "../../jobs/profile/executions.js";
import { csvLine } from "../../jobs/profile/formats.js";
import { toLcov } from "../../jobs/profile/lcov.js";
import { countText } from "../../jobs/text/describe.js";
import { printable } from "../../jobs/text/printable.js";
import { sourcesUnder } from "../../node/source-files.js";
import { type Arguments, Exit, type Flags, oneOf, UsageError } from "../arguments.js";
import { isCountsFile } from "../counts-file.js";
import { openModel, quoters } from "../open.js";
import { plural, print, printJson, printTable, warn, warnerOnce, write, writeEach } from "../output.js";
import { readTextFile } from "../read-text.js";

const FOR_TIMINGS = ["depth", "frame", "column", "decimal", "graph", "skip", "stat", "max"] as const;

/** Each module is followed by its runs' buffers. */
async function shadersIn(paths: string[], flags: Flags): Promise<CountedShader[]> {
  const shaders: CountedShader[] = [];
  for (const [at, path] of paths.entries()) {
    const last = shaders.at(-1);
    if (last && (last.buffers.length === 0 || isCountsFile(path))) last.buffers.push(await readTextFile(path));
    else if (at > 0 && at === paths.length - 1)
      throw new UsageError(`${path} is not a probe's buffer, and has none after it`);
    else shaders.push({ module: (await openModel(path, flags)).modules[0], buffers: [] });
  }
  if (shaders.some(({ module }) => !module)) throw new UsageError("counts go with the shader that probe wrote");
  return shaders;
}

/** Where a file is under `--source-root`, since genhtml must open it. */
function pathsUnder(root: string, shaders: CountedShader[]): (file: string) => string {
  const paths: string[] = [];
  const read = sourcesUnder(root, { onRead: (path) => paths.push(path), onWarning: warnerOnce() });
  return (file) =>
    (shaders.some(({ module }) => module.sources.some((source) => source.file === file) && read(file, module)) &&
      paths.at(-1)) ||
    file;
}

async function printRows({ by, rows }: Executions, shaders: CountedShader[], flags: Flags): Promise<void> {
  const quotes = shaders.map(({ module }) => module).map(await quoters(flags));
  const textOf = (file: string, line: number): string =>
    quotes
      .map((quote) => quote(file, line))
      .find(Boolean)
      ?.trim() ?? "";
  const cells = rows.map(({ executions, name, file, line }) => [
    countText(executions),
    name,
    by === "line" ? textOf(file, line) : "",
  ]);
  printTable([by === "line" ? " executions" : " calls", by, ""], cells);
  const ran = rows.filter((row) => row.executions > 0).length;
  print(`${ran} of ${plural(rows.length, by === "line" ? "line" : "function")} ran`);
  if (ran === 0) warn("the buffer is all zeros: check that the probed shader ran, with the buffer at its binding");
}

export async function counts({ operands, flags }: Arguments): Promise<Exit> {
  const stray = FOR_TIMINGS.find((flag) => flags[flag] !== undefined);
  if (stray) throw new UsageError(`--${stray} is for timings, not for a probe's counts`);
  const format =
    oneOf(flags, "format", ["table", "json", "csv", "lcov"] as const) ?? (flags.json === undefined ? "table" : "json");
  const by = oneOf(flags, "by", ["line", "function", "callee"] as const);
  const shaders = await shadersIn(operands, flags);
  if (shaders.some(({ module }) => mayHideCopies(module))) warn(HIDDEN_COPIES);
  if (shaders.length > 1 && shaders.some(({ module }) => module.sources.every(({ text }) => !text)))
    warn("a module has no source text, so check that all were compiled from one version of their sources");
  const root = flags["source-root"];
  if (format === "lcov") {
    write(toLcov(shaders, root === undefined ? undefined : pathsUnder(root, shaders)));
    return Exit.Success;
  }
  const result = executions(shaders, by);
  if (format === "json") printJson(result);
  else if (format === "csv")
    writeEach(
      [[result.by, "executions"], ...result.rows.map((row) => [printable(row.name), row.executions])].map(csvLine),
    );
  else await printRows(result, shaders, flags);
  return Exit.Success;
}
