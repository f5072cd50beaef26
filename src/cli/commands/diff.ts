import type { SpirvModule } from "../../index.js";
import { ambiguousModule, chosenModules } from "../../reports/choose-module.js";
import { hex } from "../../reports/describe.js";
import { type Change, diff as diffModules } from "../../reports/diff/index.js";
import { type Arguments, Exit, UsageError } from "../arguments.js";
import { openModel } from "../open.js";
import { print, printJson } from "../output.js";

export async function diff({ operands: [beforeFile, afterFile], flags }: Arguments): Promise<Exit> {
  if (beforeFile === "-" && afterFile === "-") throw new UsageError("only one of the two files can be standard input");
  const open = async (file: string, sidecar?: string): Promise<SpirvModule[]> => {
    const { model, modules } = await openModel(file, { ...flags, sidecar, module: undefined });
    // A bare module can be compared with one that is picked from a container.
    return model.container === "spv" ? modules : chosenModules(model, flags.module);
  };
  const before = await open(beforeFile);
  const after = await open(afterFile, flags.sidecar);
  if (before.length !== after.length) {
    throw ambiguousModule(
      `the files have ${before.length} and ${after.length} modules`,
      before.length > after.length ? before : after,
    );
  }

  const diffs = before.map((module, at) => ({ module: module.index, ...diffModules(module, after[at]) }));
  const all = (list: "lost" | "removed"): (Change & { module: number })[] =>
    diffs.flatMap((each) => each[list].map((change) => ({ module: each.module, ...change })));
  const result = { lost: all("lost"), removed: all("removed") };
  if (flags.json !== undefined) printJson(result);
  else {
    for (const [verb, changes] of Object.entries(result)) {
      for (const { module, kind, name, detail, offset } of changes) {
        const where = offset === null ? "" : `, first @${hex(offset)}`;
        print(
          `${before.length > 1 ? `module ${module}: ` : ""}${verb} ${kind} ${name}${detail ? `: ${detail}${where}` : ""}`,
        );
      }
    }
    print(
      `${result.lost.length === 0 ? "no loss" : `${result.lost.length} lost`}; ${result.removed.length} removed with their code`,
    );
  }
  return result.lost.length > 0 ? Exit.Finding : Exit.Success;
}
