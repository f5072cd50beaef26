import { bytesOf, SPIRV_MAGIC, sameBytes } from "../base/bytes.js";
import { Column, NO_WORDS } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { MemoryBudget } from "../base/limits.js";
import { IndexedCode } from "../code/indexed-code.js";
import type { FoundModule } from "../containers/found.js";
import { Tag } from "../grammar/tags.js";
import type { Engine } from "../scan/engine.js";
import type { ModuleData } from "../scan/module-data.js";
import { ModuleScanner } from "../scan/module-scanner.js";
import type { SidecarEntry } from "./sidecar.js";

/**
 * The entry for a module: by index and hash, or by hash alone for a module that was taken out of its container.
 * Null for a module that is cut short, whose hash says nothing about the sidecar.
 */
export function matchingEntry(
  entries: SidecarEntry[],
  { index, name, hash, offset, data }: FoundModule,
): SidecarEntry | null {
  const hasHash = (entry?: SidecarEntry): boolean => !!entry && !!hash && sameBytes(entry.hash, hash);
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
  const merged = new Column(NO_WORDS);
  const offsets = new Column(NO_WORDS);
  const rows = new Uint32Array(code.count);
  merged.append(Uint32Array.of(SPIRV_MAGIC, data.version, data.generator, data.bound, 0));

  let run = 0;
  for (let row = 0; row <= code.count; row++) {
    const here = row < code.count ? data.offsets[row] : data.byteLength / 4;
    for (; runs[run]?.before === here; run++) {
      const { words } = runs[run];
      for (let at = 0; at < words.length; at += words[at] >>> 16) {
        if (words[at] >>> 16 === 0 || at + (words[at] >>> 16) > words.length) throw bad();
        offsets.push(here);
      }
      merged.append(words);
    }
    if (row === code.count) break;
    rows[row] = offsets.length;
    offsets.push(here);
    const words = code.allWords(row) ?? code.words(row);
    // The length is written afresh, since a bulk constant may have only its head.
    merged.push((words.length << 16) | code.opcode(row));
    merged.append(words.subarray(1));
  }
  if (run < runs.length) throw bad();

  const bytes = bytesOf(merged.view());
  budget.charge(bytes.length, offset);
  const scanner = new ModuleScanner(engine, budget, {
    fileOffset: offset,
    byteLength: bytes.length,
    borrowable: bytes,
  });
  scanner.push(bytes);
  const restored = scanner.finish(false);
  if (!restored) throw bad();
  for (const row of code.rowsTagged(Tag.Bulk)) restored.tags[rows[row]] = Tag.Bulk;
  return {
    ...restored,
    allWords: data.allWords && restored.allWords,
    bigEndian: data.bigEndian,
    byteLength: data.byteLength,
    stripped: { offsets: offsets.view(), rows },
  };
}
