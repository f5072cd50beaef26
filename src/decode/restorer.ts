import { matchingEntry, restoreModule } from "../symbols/restore.js";
import { parseSidecar } from "../symbols/sidecar.js";
import type { Restorer } from "./session.js";

export function sidecarRestorer(bytes: Uint8Array): Restorer {
  const { entries } = parseSidecar(bytes);
  return (found, engine, budget) => {
    const entry = matchingEntry(entries, found);
    return entry ? restoreModule(found, entry, engine, budget) : found.data;
  };
}
