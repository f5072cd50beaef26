// A module with no debug id may fit the debug info of several builds. It is answered for only where they all agree.

import type { Location } from "../../core/lookup/location.js";
import { pathParts } from "../../core/sources/paths.js";
import type { Candidate, StoreSearch } from "../../symbols/store/search.js";
import type { SpirvModule } from "../module.js";

/** What will be asked of a module. Two builds agree if their answers are the same as JSON. */
export type Question = (module: SpirvModule) => unknown;

const baseName = (file: string | null): string | undefined => pathParts(file ?? "").at(-1);

/** What a location tells its reader, less what differs from one build folder or one export to the next. */
export function gistOf(module: SpirvModule, location: Location | undefined): unknown {
  if (!location) return null;
  const { offset, layer, file, line, column, callers } = location;
  const frames = [location, ...callers].map((frame) => [frame.function, baseName(frame.file), frame.line]);
  const text = file !== null && line !== null && module.sourceLine(file, line);
  const withoutFolders = (name: string | null): string | undefined =>
    name?.replace(/[^;]*[\\/](?=[^;\\/]*:\d+:\d+(;|$))/g, "");
  const tensors = location.tensorNames.filter((name) => !name.includes("{")).map(withoutFolders);
  return [offset, withoutFolders(layer), tensors, frames, column, text];
}

function everything(module: SpirvModule): unknown {
  const { code } = module;
  const answers: unknown[] = module.variables.map(({ name, type, line, pieces }) => [name, type, line, pieces]);
  for (let row = 0; row < code.count; row++)
    if (!code.isRestored(row) && !code.isDebug(row))
      answers.push(gistOf(module, module.lookupRow(row)), code.nameOf(code.ids[row]));
  return answers;
}

/** The module with its debug info. `open` puts a sidecar or twin into it. */
export async function agreedModule(
  search: StoreSearch,
  candidates: Candidate[],
  open: (debugInfo: Uint8Array) => SpirvModule,
  question: Question = everything,
): Promise<SpirvModule> {
  const [first, ...rivals] = candidates;
  const module = open(await first.read());
  const answer = rivals.length > 0 && JSON.stringify(question(module));
  for (const rival of rivals) {
    if (JSON.stringify(question(open(await rival.read()))) === answer) continue;
    const fault = `module ${module.name ?? module.index} has no debug id, and the ${candidates.length} entries that fit it disagree`;
    throw await search.ambiguity(candidates, fault);
  }
  return module;
}
