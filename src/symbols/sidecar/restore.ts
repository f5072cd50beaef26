import { SpirvError } from "../../core/base/errors.js";
import { limitExceeded, type MemoryBudget } from "../../core/base/limits.js";
import { IndexedCode } from "../../core/code/indexed-code.js";
import type { FoundModule } from "../../core/containers/found.js";
import type { Engine } from "../../core/scan/engine.js";
import type { ModuleData } from "../../core/scan/module-data.js";
import { joinWords } from "./join-words.js";
import { entriesFor, placeOf } from "./matching.js";
import { indexRemoved, type RemovedCode } from "./removed-index.js";
import type { SidecarEntry } from "./sidecar.js";
import { splice } from "./splice.js";

/**
 * The entry for a module: by index and hash, or by hash alone for a module that was taken out of its container.
 * Null for a module that is cut short, whose hash says nothing about the sidecar.
 */
export function matchingEntry(entries: SidecarEntry[], found: FoundModule): SidecarEntry | null {
  const { index, name, hash, offset, data } = found;
  const matches = hash ? entriesFor(entries, hash, placeOf(found)) : [];
  if (matches.length === 1) return matches[0];
  if (data.partial) return null;
  const fault =
    matches.length === 0
      ? "was not made from"
      : "has several modules with no debug id that were stripped to the same bytes as";
  throw new SpirvError("sidecar-mismatch", `the sidecar ${fault} module ${name ?? index} of this file`, offset);
}

/** Indexes the removed instructions among the module's own, keeping the stripped module's offsets for its answers. */
export function restoreModule(
  { data, offset }: FoundModule,
  removed: RemovedCode,
  engine: Engine,
  budget: MemoryBudget,
): ModuleData {
  budget.charge(4 * removed.words.length, offset);
  const index = indexRemoved(removed, new IndexedCode(data), engine, budget, offset);
  const restored = index && splice(data, removed, index);
  if (!restored) throw new SpirvError("bad-sidecar", "the sidecar's instructions do not fit the module", offset);
  const { limits } = budget;
  if (restored.ids.length > limits.ids && restored.ids.filter((id) => id !== 0).length > limits.ids)
    throw limitExceeded(limits, "ids", offset);
  // Not copying the words yet makes decoding an 8.5 MB shader with its sidecar and answering once 1.3 times as fast.
  restored.join = joiner(restored, data.allWords !== undefined);
  return restored;
}

/** Made here, so that it holds on to nothing else. */
function joiner(data: ModuleData, isWhole: boolean): () => void {
  return () => joinWords(data, isWhole);
}
