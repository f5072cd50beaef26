// Puts back what strip took out.
import { SpirvError } from "../../core/base/errors.js";
import { chosenModules, moduleLabel } from "../../model/choose-module.js";
import { hasLocations } from "../../model/debug-info.js";
import type { SyncOptions } from "../../model/decode/options.js";
import type { SpirvModule } from "../../model/module.js";
import { sha256Of } from "../../symbols/store/format.js";
import type { Candidate, StoreSearch } from "../../symbols/store/search.js";
import { originalOf } from "./debug-info.js";
import type { OpenFile, Piece } from "./pieces.js";
import type { WriteOptions } from "./plans.js";
import { type Original, planRestore } from "./strip-plan.js";

/** `debugInfoOf` gives a module's sidecar or twin. One that was written for one module of a file has nothing for the others. */
export function planUnstrip(
  file: OpenFile,
  debugInfoOf: (module: SpirvModule) => Uint8Array | undefined,
  options: WriteOptions & Pick<SyncOptions, "engine" | "limits">,
): Piece[] {
  const originals = new Map<number, Original>();
  const left: string[] = [];
  for (const module of chosenModules(file.model, options.module)) {
    const { index, offset, byteLength } = module;
    const [debugInfo, place] = [debugInfoOf(module), { index, count: file.model.modules.length }];
    const original = debugInfo && originalOf(file.read(offset, byteLength), place, debugInfo, options);
    if (original) originals.set(index, original);
    else if (!hasLocations(module)) left.push(moduleLabel(module));
  }
  if (left.length > 0)
    options.onWarning?.(
      `no debug info was found for module${left.length === 1 ? "" : "s"} ${left.join(", ")}, which may still be stripped`,
    );
  return planRestore(file, originals);
}

export const noDebugInfo = (what: string): SpirvError =>
  new SpirvError("not-in-store", `the store has ${what}, but no debug info for it: it had none when it was added`);

/** Builds that agree on every line can still differ in their bytes, so there must be only one. */
export async function onlyDebugInfo(
  search: StoreSearch,
  candidates: Candidate[],
  what: string,
): Promise<Uint8Array | undefined> {
  if (candidates.length > 1) throw await search.ambiguity(candidates, `${candidates.length} entries fit ${what}`);
  return candidates[0]?.read();
}

/** What the stores have for each chosen module of the file called `name`. */
export async function storedDebugInfo(
  file: OpenFile,
  name: string,
  search: StoreSearch,
  options: WriteOptions,
): Promise<Map<SpirvModule, Uint8Array>> {
  const found = new Map<SpirvModule, Uint8Array>();
  const chosen = chosenModules(file.model, options.module);
  for (const module of chosen) {
    const { index, offset, byteLength, debugId, buildIdentifier } = module;
    const sha256 = sha256Of(file.read(offset, byteLength));
    const candidates = await search.candidatesFor({ sha256, debugId, buildIdentifier });
    if (!candidates) throw await search.absence(`module ${index}, with the SHA-256 ${sha256},`);
    const debugInfo = await onlyDebugInfo(search, candidates, `module ${index}`);
    if (debugInfo) found.set(module, debugInfo);
  }
  const left = chosen.filter((module) => !found.has(module) && !hasLocations(module));
  if (left.length > 0 && (found.size === 0 || left.some(({ debugId }) => debugId)))
    throw noDebugInfo(`module ${left[0].index} of ${name}`);
  return found;
}
