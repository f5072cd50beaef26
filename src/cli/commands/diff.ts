import { shownPath } from "../../base/addresses.js";
import { VERDICTS } from "../../diff/change.js";
import { type Diff, diff as diffModules } from "../../diff/diff.js";
import { chosenModules } from "../../model/choose-module.js";
import type { SpirvModule } from "../../model/module.js";
import { hex } from "../../text/describe.js";
import { type Arguments, Exit, UsageError } from "../arguments.js";
import { openModel } from "../open.js";
import { print, printJson, warn } from "../output.js";

function printDiff(result: Diff, namesModules: boolean): void {
  for (const verdict of VERDICTS) {
    for (const { module, kind, name, detail, offset } of result[verdict]) {
      const where = offset === null ? "" : `, first @${hex(offset)}`;
      print(
        `${namesModules ? `module ${module}: ` : ""}${verdict} ${kind} ${name}${detail ? `: ${detail}${where}` : ""}`,
      );
    }
  }
  const { lost, uncertain, removed, unchecked } = result;
  for (const module of unchecked) print(`module ${module}: nothing to compare`);
  const doubts = uncertain.length > 0 ? `; ${uncertain.length} uncertain` : "";
  const losses = lost.length > 0 ? `${lost.length} lost` : doubts ? "no loss proved" : "no loss";
  print(`${losses}${doubts}; ${removed.length} removed with their code`);
}

export async function diff({ operands: [beforeFile, afterFile], flags }: Arguments): Promise<Exit> {
  if (beforeFile === "-" && afterFile === "-") throw new UsageError("only one of the two files can be standard input");
  const open = async (file: string, sidecar?: string): Promise<{ modules: SpirvModule[] }> => {
    const { model, modules } = await openModel(file, { ...flags, sidecar, module: undefined });
    // A bare module can be compared with one that is picked from a container.
    return { modules: model.container === "spv" ? modules : chosenModules(model, flags.module) };
  };
  const before = await open(beforeFile);
  const after = await open(afterFile, flags.sidecar);
  const result = diffModules(before, after);
  const hasCode = ({ modules }: typeof before): boolean => modules.some(({ code }) => code.bodies.length > 0);
  if (hasCode(before) && !hasCode(after))
    warn(`${shownPath(afterFile)} has no function or graph, so all went with its code`);
  const isEmpty = result.unchecked.length === before.modules.length;
  if (flags.json !== undefined) printJson(result);
  else if (!isEmpty) printDiff(result, before.modules.length > 1);
  if (!isEmpty) return result.lost.length > 0 ? Exit.Finding : Exit.Success;
  // Not a pass, or a build that forgot its debug flag would get through every gate; and not a loss either.
  warn(`nothing to compare: ${shownPath(beforeFile)} has no layer names, lines, scopes or described variables`);
  return Exit.Failure;
}
