import { cached } from "../../core/base/collections.js";
import { isSpirvError, SpirvError } from "../../core/base/errors.js";
import type { MemoryBudget } from "../../core/base/limits.js";
import type { FoundModule } from "../../core/containers/found.js";
import type { ReadOptions } from "../../core/driver/options.js";
import { scanWhole } from "../../core/driver/scan-whole.js";
import { Session } from "../../core/driver/session.js";
import type { Engine } from "../../core/scan/engine.js";
import type { ModuleData } from "../../core/scan/module-data.js";
import { createModuleHasher } from "../../symbols/sidecar/hash.js";
import { type RemovedCode, removedCode } from "../../symbols/sidecar/removed-index.js";
import { matchingEntry, restoreModule } from "../../symbols/sidecar/restore.js";
import { isTwin, parseSidecar, type SidecarEntry } from "../../symbols/sidecar/sidecar.js";
import { withTwin } from "../../symbols/sidecar/twin.js";

/** Gives a stripped module with its debug info put back. */
export type Restorer = (found: FoundModule, engine: Engine, budget: MemoryBudget) => ModuleData;

function twinRestorer(bytes: Uint8Array, { engine, limits, copy }: ReadOptions): Restorer {
  const session = new Session({ engine, limits, copy }, { createHasher: createModuleHasher });
  try {
    const twins = scanWhole(session, bytes).sort((a, b) => a.index - b.index);
    return (found) => withTwin(found, twins);
  } catch (cause) {
    if (!isSpirvError(cause) || cause.code === "limit-exceeded") throw cause;
    throw new SpirvError("bad-sidecar", `the twin cannot be read: ${cause.message}`, undefined, { cause });
  }
}

/** `bytes` are a sidecar or a twin. A sidecar that `isOurs`, and nobody else's, is changed and kept instead of copied. */
export function restorerOf(bytes: Uint8Array, options: ReadOptions, isOurs = false): Restorer {
  if (isTwin(bytes)) return twinRestorer(bytes, options);
  const { entries } = parseSidecar(bytes);
  const removed = new Map<SidecarEntry, RemovedCode>();
  return (found, engine, budget) => {
    const entry = matchingEntry(entries, found);
    const code =
      entry && cached(removed, entry, ({ runs }) => removedCode(isOurs ? runs.words : runs.words.slice(), runs.count));
    return code ? restoreModule(found, code, engine, budget) : found.data;
  };
}
