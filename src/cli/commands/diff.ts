import { join } from "node:path";
import { shownPath } from "../../core/base/addresses.js";
import { messageAbout } from "../../core/base/errors.js";
import { type Diff, diff as diffModules } from "../../jobs/diff/diff.js";
import { chosenModules } from "../../model/choose-module.js";
import type { SpirvModule } from "../../model/module.js";
import { isFolder } from "../../node/walk.js";
import type { Flags } from "../arguments.js";
import { type Arguments, Exit, UsageError } from "../arguments.js";
import { eachFileIn } from "../folders.js";
import { openModel } from "../open.js";
import { print, printJson, warn } from "../output.js";
import { findingsFormat, printFindings } from "../print-findings.js";
import { printSarif } from "../print-sarif.js";

function verdictOf({ lost, uncertain, removed }: Diff): string {
  const doubts = uncertain.length > 0 ? `; ${uncertain.length} uncertain` : "";
  const losses = lost.length > 0 ? `${lost.length} lost` : doubts ? "no loss proved" : "no loss";
  return `${losses}${doubts}; ${removed.length} removed with their code`;
}

/** `isChecked` is false if none of the modules could be compared. */
async function diffFiles(
  beforeFile: string,
  afterFile: string,
  flags: Flags,
): Promise<{ file: string; changes: Diff; gaps: string[]; isChecked: boolean }> {
  const open = async (file: string, sidecar?: string): Promise<{ modules: SpirvModule[] }> => {
    const { model, modules } = await openModel(file, { ...flags, sidecar, module: undefined });
    // A bare module can be compared with one that is picked from a container.
    return { modules: model.container === "spv" ? modules : chosenModules(model, flags.module) };
  };
  const before = await open(beforeFile);
  const after = await open(afterFile, flags.sidecar);
  const changes = diffModules(before, after);
  const [first, file] = [shownPath(beforeFile), shownPath(afterFile)];
  const hasCode = ({ modules }: typeof before): boolean => modules.some(({ code }) => code.bodies.length > 0);
  if (hasCode(before) && !hasCode(after)) warn(`${file} has no function or graph, so all went with its code`);
  const gaps = changes.unchecked.map((module) => {
    const subject = before.modules.length > 1 ? `module ${module} of ${first}` : first;
    return changes.unrelated?.includes(module)
      ? `${subject} and ${file} have nothing in common, so they were not compared`
      : `nothing to compare: ${subject} has no layer names, lines, scopes or described variables`;
  });
  for (const gap of gaps) warn(gap);
  return { file, changes, gaps, isChecked: changes.unchecked.length < before.modules.length };
}

export async function diff({ operands: [before, after], flags }: Arguments): Promise<Exit> {
  if (before === "-" && after === "-") throw new UsageError("only one of the two files can be standard input");
  if (isFolder(before) !== isFolder(after)) throw new UsageError("diff takes two files, or two folders");
  const format = findingsFormat(flags);
  const folder =
    isFolder(before) && (await eachFileIn(before, (file, name) => diffFiles(file, join(after, name), flags)));
  const results = folder ? folder.done.map(({ result }) => result) : [await diffFiles(before, after, flags)];
  const files = results.map(({ file, changes }) => ({ file, ...changes }));
  const checked = results.filter(({ isChecked }) => isChecked);
  if (format === "json") printJson(folder ? { files: [...files, ...folder.failed] } : results[0].changes);
  else if (format === "sarif") {
    const failed = folder ? folder.failed.map(({ file, error }) => messageAbout(file, error.message)) : [];
    printSarif(files, [...failed, ...results.flatMap(({ gaps }) => gaps)]);
  } else {
    printFindings(files, flags);
    for (const { file, changes } of checked) print(`${folder ? `${file}: ` : ""}${verdictOf(changes)}`);
  }
  // Nothing to compare is no pass, or a build that forgot its debug flag would get through every gate.
  if (checked.length < results.length || (folder && folder.failed.length > 0)) return Exit.Failure;
  return files.some(({ lost }) => lost.length > 0) ? Exit.Finding : Exit.Success;
}
