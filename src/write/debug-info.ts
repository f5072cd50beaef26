// One module's share of a sidecar or a twin's file.
import { isSpirvError, SpirvError } from "../base/errors.js";
import { isSidecar } from "../containers/mix-ups.js";
import { decodeSync, type SyncOptions } from "../index.js";
import { originalModule } from "../symbols/original.js";
import { isTwin, parseSidecar, type SidecarEntry, serializeSidecar } from "../symbols/sidecar.js";
import { openBytes } from "./pieces.js";
import { earlierEntry } from "./plans.js";

type Options = Pick<SyncOptions, "engine" | "limits">;

/** The sidecar of a module on its own. It is the same whatever file the module came from; none if nothing was removed. */
export function bareSidecar(entry: SidecarEntry): Uint8Array | undefined {
  return entry.runs.count === 0 ? undefined : serializeSidecar({ entries: [{ ...entry, index: 0 }], owners: [] });
}

/** A sidecar with only this module's entry, or only its twin. Throws if `debugInfo` has nothing that fits. */
export function shareOf(
  module: Uint8Array,
  index: number,
  debugInfo: Uint8Array,
  options: Options,
): Uint8Array | undefined {
  const fitting = (sidecar?: Uint8Array): Uint8Array | undefined =>
    decodeSync(module, { ...options, sidecar }) && sidecar;
  if (!isTwin(debugInfo)) {
    const entry = earlierEntry(parseSidecar(debugInfo).entries, index, module);
    return fitting(entry ? bareSidecar(entry) : debugInfo);
  }
  const { model, read } = openBytes(debugInfo, options);
  const twins = model.modules.map(({ offset, byteLength }) => read(offset, byteLength));
  let mismatch: unknown;
  for (const twin of new Set([...twins.slice(index, index + 1), ...twins])) {
    try {
      return fitting(twin);
    } catch (error) {
      if (!isSpirvError(error, "bad-sidecar")) throw error;
      mismatch ??= error;
    }
  }
  throw mismatch ?? new SpirvError("bad-sidecar", "the twin holds no SPIR-V");
}

/** A module as it was before it was stripped. */
export function originalOf(module: Uint8Array, index: number, debugInfo: Uint8Array, options: Options): Uint8Array {
  const share = shareOf(module, index, debugInfo, options);
  return share && isSidecar(share) ? originalModule(module, parseSidecar(share).entries[0].runs) : (share ?? module);
}
