import { cached } from "../../core/base/collections.js";
import { isSpirvError, SpirvError } from "../../core/base/errors.js";
import { createModuleHasher } from "../../symbols/sidecar/hash.js";
import { type RemovedCode, removedCode } from "../../symbols/sidecar/removed-index.js";
import { matchingEntry, restoreModule } from "../../symbols/sidecar/restore.js";
import { isTwin, parseSidecar, type SidecarEntry } from "../../symbols/sidecar/sidecar.js";
import { withTwin } from "../../symbols/sidecar/twin.js";
import type { SyncOptions } from "./options.js";
import { scanWhole } from "./scan-whole.js";
import { type Restorer, Session } from "./session.js";

function twinRestorer(bytes: Uint8Array, { engine, limits, copy }: SyncOptions): Restorer {
  const session = new Session({ engine, limits, copy });
  session.createHasher = createModuleHasher;
  try {
    scanWhole(session, bytes, false);
  } catch (cause) {
    if (!isSpirvError(cause) || cause.code === "limit-exceeded") throw cause;
    throw new SpirvError("bad-sidecar", `the twin cannot be read: ${cause.message}`, undefined, { cause });
  }
  const modules = session.takeModules().sort((a, b) => a.index - b.index);
  const twins = modules.map((module) => module.parts.found);
  return (found) => withTwin(found, twins);
}

/** `bytes` are a sidecar or a twin. A sidecar that `isOurs`, and nobody else's, is changed and kept instead of copied. */
export function restorerOf(bytes: Uint8Array, options: Omit<SyncOptions, "sidecar">, isOurs = false): Restorer {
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
