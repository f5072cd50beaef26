import { bytesOf, sameBytes } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";
import type { MemoryBudget } from "../base/limits.js";
import { IndexedCode } from "../code/indexed-code.js";
import type { FoundModule } from "../containers/found.js";
import { Tag } from "../grammar/tags.js";
import type { Engine } from "../scan/engine.js";
import type { ModuleData } from "../scan/module-data.js";
import { ModuleScanner } from "../scan/module-scanner.js";
import { HASH_BYTES } from "./hash.js";
import type { SidecarEntry } from "./sidecar.js";
import { weave } from "./weave.js";

/**
 * The entry for a module: by index and hash, or by hash alone for a module that was taken out of its container.
 * Null for a module that is cut short, whose hash says nothing about the sidecar.
 */
export function matchingEntry(
  entries: SidecarEntry[],
  { index, name, hash, offset, data }: FoundModule,
): SidecarEntry | null {
  const hasHash = (entry?: SidecarEntry): boolean =>
    !!entry && !!hash && sameBytes(entry.hash, hash.subarray(0, HASH_BYTES));
  const isBare = offset === 0;
  if (!isBare && entries[index]?.index === index && hasHash(entries[index])) return entries[index];
  const matches = entries.filter(hasHash);
  if (matches.length === 1) return matches[0];
  if (data.partial) return null;
  const fault =
    matches.length === 0 ? "was not made from" : "has several modules that were stripped to the same bytes as";
  throw new SpirvError("sidecar-mismatch", `the sidecar ${fault} module ${name ?? index} of this file`, offset);
}

/** Puts the removed instructions back and indexes the result, keeping the stripped module's offsets for its answers. */
export function restoreModule(
  { data, offset }: FoundModule,
  { runs }: SidecarEntry,
  engine: Engine,
  budget: MemoryBudget,
): ModuleData {
  const code = new IndexedCode(data);
  const bad = (): SpirvError =>
    new SpirvError("bad-sidecar", "the sidecar's instructions do not fit the module", offset);
  const woven = weave(code, runs.words);
  if (!woven) throw bad();
  const { offsets, rows } = woven;

  const bytes = bytesOf(woven.words);
  budget.charge(bytes.length, offset);
  const scanner = new ModuleScanner(engine, budget, {
    fileOffset: offset,
    byteLength: bytes.length,
    borrowable: bytes,
  });
  scanner.push(bytes);
  const restored = scanner.finish(false);
  if (!restored) throw bad();
  for (const bulk of code.rowsTagged(Tag.Bulk)) restored.tags[rows[bulk]] = Tag.Bulk;
  if (code.has(Tag.Bulk)) {
    for (const tag of [Tag.Bulk, Tag.Composite]) restored.tagEnds[tag] = restored.tags.lastIndexOf(tag) + 1;
  }
  return {
    ...restored,
    allWords: data.allWords && restored.allWords,
    bigEndian: data.bigEndian,
    byteLength: data.byteLength,
    stripped: { offsets, rows, starts: data.offsets },
  };
}
