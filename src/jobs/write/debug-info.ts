// One module's share of a sidecar or a twin's file.

import { isSpirvError, SpirvError } from "../../core/base/errors.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { SyncOptions } from "../../model/decode/options.js";
import { hashOf } from "../../symbols/sidecar/hash.js";
import { atSamePlace, entriesFor, type ModulePlace } from "../../symbols/sidecar/matching.js";
import { originalModule } from "../../symbols/sidecar/original.js";
import { bareSidecar, isTwin, parseSidecar } from "../../symbols/sidecar/sidecar.js";
import { openBytes } from "./pieces.js";
import type { Original } from "./strip-plan.js";

type Options = Pick<SyncOptions, "engine" | "limits">;

export const ALONE: ModulePlace = { index: 0, count: 1 };

/** A sidecar with only this module's entry, or only its twin. Throws if `debugInfo` has nothing that fits, or several. */
export function shareOf(
  module: Uint8Array,
  place: ModulePlace,
  debugInfo: Uint8Array,
  options: Options,
): Uint8Array | undefined {
  const fitting = (sidecar?: Uint8Array): Uint8Array | undefined =>
    decodeSync(module, { ...options, sidecar }) && sidecar;
  if (!isTwin(debugInfo)) {
    const entries = entriesFor(parseSidecar(debugInfo).entries, hashOf(module), place);
    return fitting(entries.length === 1 ? bareSidecar(entries[0]) : debugInfo);
  }
  const { model, read } = openBytes(debugInfo, options);
  const twins = model.modules.map(({ offset, byteLength }) => read(offset, byteLength));
  const fits = (twin?: Uint8Array): boolean => {
    try {
      return !!twin && !!fitting(twin);
    } catch (error) {
      if (isSpirvError(error, "bad-sidecar")) return false;
      throw error;
    }
  };
  const likeliest = atSamePlace(twins, place);
  if (fits(likeliest)) return likeliest;
  if (twins.length === 0) throw new SpirvError("bad-sidecar", "the twin holds no SPIR-V");
  // This says why none fits, or that several do.
  fitting(debugInfo);
  return twins.find(fits);
}

/** A module as it was before it was stripped; undefined if `debugInfo` knows the module, but holds nothing of it. */
export function originalOf(
  module: Uint8Array,
  place: ModulePlace,
  debugInfo: Uint8Array,
  options: Options,
): Original | undefined {
  const share = shareOf(module, place, debugInfo, options);
  if (!share || !isSidecar(share)) return share && { bytes: share };
  const [{ runs, artifactPaths }] = parseSidecar(share).entries;
  return { bytes: originalModule(module, runs), artifactPaths };
}
