// The commands that take many files: info, check and coverage.

import { messageAbout } from "../../core/base/errors.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import type { Coverage } from "../../jobs/export/coverage.js";
import type { FileInfo, ModuleInfo } from "../../jobs/export/info.js";
import { tensorText } from "../../jobs/text/describe.js";
import { plural } from "../../jobs/text/plural.js";
import { moduleLabel } from "../../model/choose-module.js";
import { isFolder, startsAs } from "../../node/walk.js";
import { type Arguments, Exit, UsageError } from "../arguments.js";
import { warnOfCut } from "../decode-options.js";
import { print, printJson, warn } from "../output.js";
import { findingsFormat, printFindings } from "../print-findings.js";
import { printSegments, printSteps, tablePlace } from "../print-segments.js";
import { survey } from "../threads/survey.js";
import type { JobName, Results } from "../threads/survey-file.js";

/** For one file the JSON is its result; for several, or a folder, it is `{files: [{file, …}]}`. */
async function runSurvey<Name extends JobName>(
  name: Name,
  { operands, flags }: Arguments,
  show: (results: ({ file: string } & Results[Name])[], failures: string[]) => void,
  fails: (result: Results[Name]) => boolean = () => false,
): Promise<Exit> {
  const outcomes = await survey(name, operands, flags);
  const several = operands.length > 1 || isFolder(operands[0]);
  const json = flags.json !== undefined;
  const failures: string[] = [];
  let status: Exit = Exit.Success;
  for (const outcome of outcomes) {
    const { file } = outcome;
    if ("error" in outcome) {
      failures.push(messageAbout(file, outcome.error.message));
      warn(failures[failures.length - 1]);
      if (json && !several) print(JSON.stringify({ error: outcome.error }));
      status = Exit.Failure;
      continue;
    }
    if (outcome.result.partial) warnOfCut(file, flags);
    if (json && !several) printJson(outcome.result);
    if (fails(outcome.result)) status = Math.max(status, Exit.Finding);
  }
  if (!json)
    show(
      outcomes.flatMap((each) => ("error" in each ? [] : { file: each.file, ...each.result })),
      failures,
    );
  else if (several)
    printJson({
      files: outcomes.map((outcome) => ("error" in outcome ? outcome : { file: outcome.file, ...outcome.result })),
    });
  return status;
}

function printModuleInfo(module: ModuleInfo): void {
  print(
    `  module ${moduleLabel(module)}: SPIR-V ${module.version} from ${module.producer ?? "an unknown producer"}${module.partial ? ", partial" : ""}`,
  );
  print(
    `    ${module.byteLength} bytes at ${module.offset}, ${plural(module.instructions, "instruction")}, bound ${module.bound}${module.tableIndex === null ? "" : `; ${tablePlace(module)}`}`,
  );
  for (const { id, names, entryPoints, operations, layers, inputs, outputs } of module.graphs) {
    print(
      `    graph %${id} ${names[0] || entryPoints[0] || ""}: ${plural(operations, "operator")} in ${plural(layers, "named layer")}`,
    );
    for (const [kind, ports] of [
      ["input", inputs],
      ["output", outputs],
    ] as const) {
      for (const port of ports) print(`      ${kind} ${port.name ?? `%${port.id}`}: ${tensorText(port)}`);
    }
  }
  for (const { file, language } of module.units) print(`    unit ${file ?? "??"} (${language ?? "unknown language"})`);
  const sets = module.debugSets.length > 0 ? ` (${module.debugSets.join(", ")})` : "";
  if (module.debugInfo.length > 0 || sets)
    print(`    has: ${module.debugInfo.join(", ").replace(/names$/, "OpName") || "no records"}${sets}`);
  for (const [name, hash] of Object.entries(module.hashes ?? {})) print(`    ${name}: ${hash}`);
  if (module.debugId !== null) print(`    debug id: ${module.debugId}`);
  if (module.buildIdentifier !== null) print(`    build identifier: ${module.buildIdentifier}`);
  if (module.storagePath !== null) print(`    debug twin: ${module.storagePath}`);
  if (module.advice) print(`    ${module.advice}`);
}

function printOtherModule(entry: FileInfo["otherModules"][number]): void {
  const { name, language, kind, offset, byteLength } = entry;
  const code = offset === null ? "no code, which the application supplies" : `${byteLength} bytes at ${offset}`;
  print(`  ${language ?? "unknown"} ${kind} module ${name ?? "(unnamed)"}: ${code}; ${tablePlace(entry)}`);
}

export async function info(args: Arguments): Promise<Exit> {
  const [first, ...others] = args.operands;
  if (others.length === 0 && startsAs(first, isSidecar))
    return (await import("./sidecar-info.js")).sidecarInfo(first, args.flags);
  const show = ({
    file,
    container,
    modules,
    otherModules,
    segments,
    steps,
    advice,
    partial,
  }: { file: string } & FileInfo): void => {
    const others = otherModules.length > 0 ? `, and ${otherModules.length} with no SPIR-V` : "";
    print(`${file}: ${container}, ${plural(modules.length, "module")}${others}${partial ? ", partial" : ""}`);
    for (const module of modules) printModuleInfo(module);
    for (const entry of otherModules) printOtherModule(entry);
    printSegments(segments, "  ");
    printSteps(steps ?? [], "  ");
    if (advice) print(`  ${advice}`);
  };
  return runSurvey("info", args, (files) => files.forEach(show));
}

export async function check({ operands, flags }: Arguments): Promise<Exit> {
  const format = findingsFormat(flags);
  const errorsIn = ({ diagnostics }: Results["check"]): number =>
    diagnostics.filter(({ severity }) => severity === "error").length;
  const show = (files: ({ file: string } & Results["check"])[]): void => {
    printFindings(files, flags);
    for (const each of files) {
      const [all, errors] = [each.diagnostics.length, errorsIn(each)];
      print(`${each.file}: ${all === 0 ? "ok" : `${plural(errors, "error")}, ${plural(all - errors, "warning")}`}`);
    }
  };
  return runSurvey(
    "check",
    { operands, flags: { ...flags, json: format === "json" ? "" : undefined } },
    format === "sarif" ? (await import("../print-sarif.js")).printSarif : show,
    (result) => errorsIn(result) > 0,
  );
}

const MEASURES = [
  ["operators", "have a name"],
  ["instructions", "have a line"],
  ["variables", "have a value"],
] as const;

/** `90` and `90%` are a percentage; `0.9` is the same as a fraction, and `1.0` is all. */
function minimumOf(text = "0"): number {
  const value = /^\d+(\.\d+)?%?$|^\.\d+$/.test(text) ? Number.parseFloat(text) : Number.NaN;
  if (!(value <= 100)) throw new UsageError(`--min takes a percentage from 0 to 100, not "${text}"`);
  return value <= 1 && !text.endsWith("%") ? Number((100 * value).toPrecision(12)) : value;
}

type MeasureName = (typeof MEASURES)[number][0];

/** `90` is for every measure, and `instructions=90` for one. */
function minimumsOf(text = "0"): Record<MeasureName, number> {
  const minimums = { operators: 0, instructions: 0, variables: 0 };
  for (const part of text.includes("=") ? text.split(",") : [text]) {
    const [value, wanted] = part.split("=").reverse();
    const names = MEASURES.map(([name]) => name).filter((name) => name === (wanted ?? name));
    if (names.length === 0) throw new UsageError(`--min is for operators, instructions or variables, not "${wanted}"`);
    for (const name of names) minimums[name] = minimumOf(value);
  }
  return minimums;
}

export function coverage(args: Arguments): Promise<Exit> {
  const minimums = minimumsOf(args.flags.min);
  const isLow = (module: Coverage, name: MeasureName): boolean => (module[name].percent ?? 100) < minimums[name];
  const show = ({ file, modules }: { file: string } & Results["coverage"]): void => {
    if (modules.length === 0) print(`${file}: no SPIR-V`);
    for (const module of modules) {
      const measures = MEASURES.filter(([name]) => module[name].total > 0);
      print(`${file}: module ${module.module}${measures.length === 0 ? ": no code" : ""}`);
      for (const [name, phrase] of measures) {
        const { covered, total } = module[name];
        // Rounded down, so that 100% means all.
        const percent = (Math.floor((1000 * covered) / total) / 10).toFixed(1).padStart(5);
        print(
          `  ${percent}% of ${name} ${phrase} (${covered} of ${total})${isLow(module, name) ? `: below the minimum of ${minimums[name]}%` : ""}`,
        );
      }
    }
  };
  return runSurvey(
    "coverage",
    args,
    (files) => files.forEach(show),
    ({ modules }) => modules.some((module) => MEASURES.some(([name]) => isLow(module, name))),
  );
}
