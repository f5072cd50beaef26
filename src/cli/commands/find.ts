import { distinct, sum } from "../../core/base/collections.js";
import type { Location } from "../../core/lookup/location.js";
import { debugInfoAdvice } from "../../jobs/text/advice.js";
import { plural } from "../../jobs/text/plural.js";
import { findBinding } from "../../model/accesses.js";
import type { SpirvModule } from "../../model/module.js";
import { isFolder } from "../../node/walk.js";
import { type Arguments, bindingOf, Exit, type Flags, UsageError } from "../arguments.js";
import { eachFileIn, folderJson } from "../folders.js";
import { openModel, quoters } from "../open.js";
import { printJson, warn } from "../output.js";
import { advisor, asking, jsonOf, printLocation } from "../print-location.js";

/** An ExecuTorch module's path matches its own operators, which people may take for all that lie under it. */
function hintAtInnerModules(modules: SpirvModule[], text: string, found: Location[]): void {
  if (!found.some(({ layer, names }) => layer === text && names[0] !== text)) return;
  const inner = sum(modules.map((module) => module.find(`${text}.*`).length));
  if (inner > 0) warn(`the modules inside it have ${plural(inner, "more operator")}: find '${text}.*' gives them`);
}

/** A second pass, so that a search that finds something pays nothing for it. Each file's best comes first. */
async function suggestionsIn(folder: string, text: string, flags: Flags): Promise<string[]> {
  const { suggest } = await import("../../jobs/text/suggest.js");
  const { done } = await eachFileIn(folder, async (file) =>
    (
      await openModel(
        file,
        flags,
        asking(() => []),
      )
    ).modules.flatMap((module) => suggest(module, text).slice(0, 1)),
  );
  return done.flatMap(({ result }) => result);
}

function nearText(near: string[]): string {
  const some = distinct(near).slice(0, 5);
  return some.length > 0 ? `; did you mean ${some.map((each) => `"${each}"`).join(", ")}?` : "";
}

async function findInFolder(
  folder: string,
  text: string | undefined,
  flags: Flags,
  locate: (module: SpirvModule) => Location[],
): Promise<Exit> {
  const quoterFor = await quoters(flags);
  const advice = new Set<string | null>();
  const results = await eachFileIn(folder, async (file) => {
    const { model, modules } = await openModel(file, flags, asking(locate));
    const matches = modules.flatMap((module) => locate(module).map((location) => ({ module, location })));
    if (flags.json === undefined)
      for (const { module, location } of matches) printLocation(model, module, location, quoterFor(module), file);
    for (const module of modules) advice.add(debugInfoAdvice(module, model.container));
    return { locations: matches.map(jsonOf) };
  });
  if (flags.json !== undefined) printJson(folderJson(results));
  if (results.failed.length > 0) return Exit.Failure;
  if (results.done.some(({ result }) => result.locations.length > 0)) return Exit.Success;
  const near = text === undefined ? [] : await suggestionsIn(folder, text, flags);
  warn(`nothing matches in the ${plural(results.done.length, "file")} of ${folder}${nearText(near)}`);
  for (const each of advice) if (each) warn(`some of them: ${each}`);
  return Exit.Finding;
}

export async function find({ operands: [file, text], flags }: Arguments): Promise<Exit> {
  const binding = flags.binding === undefined ? undefined : bindingOf(flags.binding);
  if ((text === undefined) === (binding === undefined))
    throw new UsageError("find takes either TEXT or --binding SET:BINDING");
  const quoterFor = await quoters(flags);
  const locate = (module: SpirvModule): Location[] =>
    binding ? findBinding(module, ...binding) : module.find(text, { inlined: flags.inlined !== undefined });
  if (isFolder(file)) return findInFolder(file, text, flags, locate);
  const { model, modules } = await openModel(file, flags, asking(locate));
  const matches = modules.flatMap((module) => locate(module).map((location) => ({ module, location })));
  if (flags.json !== undefined) printJson(matches.map(jsonOf));
  else for (const { module, location } of matches) printLocation(model, module, location, quoterFor(module));
  if (matches.length > 0) {
    hintAtInnerModules(
      modules,
      text,
      matches.map(({ location }) => location),
    );
    return Exit.Success;
  }
  if (binding) {
    warn(`nothing is bound at set ${binding[0]}, binding ${binding[1]}`);
    return Exit.Finding;
  }
  const { suggest } = await import("../../jobs/text/suggest.js");
  warn(`nothing matches "${text}"${nearText(modules.flatMap((module) => suggest(module, text)))}`);
  advisor(model)(modules[0]);
  return Exit.Finding;
}
