import { isSpirvError, SpirvError } from "../base/errors.js";
import { matchingEntry, restoreModule } from "../symbols/restore.js";
import { isTwin, parseSidecar } from "../symbols/sidecar.js";
import { withTwin } from "../symbols/twin.js";
import type { SyncOptions } from "./options.js";
import { scanWhole } from "./scan-whole.js";
import { type Restorer, Session } from "./session.js";

function twinRestorer(bytes: Uint8Array, { engine, limits, copy }: SyncOptions): Restorer {
  const session = new Session({ engine, limits, copy });
  try {
    scanWhole(session, bytes, false);
  } catch (cause) {
    if (!isSpirvError(cause) || cause.code === "limit-exceeded") throw cause;
    throw new SpirvError("bad-sidecar", `the twin cannot be read: ${cause.message}`, undefined, { cause });
  }
  const modules = session.takeModules().sort((a, b) => a.index - b.index);
  const twins = modules.map((module) => module.parts.found.data);
  return (found) => withTwin(found, twins);
}

/** `bytes` are a sidecar or a twin. */
export function restorerOf(bytes: Uint8Array, options: Omit<SyncOptions, "sidecar">): Restorer {
  if (isTwin(bytes)) return twinRestorer(bytes, options);
  const { entries } = parseSidecar(bytes);
  return (found, engine, budget) => {
    const entry = matchingEntry(entries, found);
    return entry ? restoreModule(found, entry, engine, budget) : found.data;
  };
}
