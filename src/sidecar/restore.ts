import { bytesOf, SPIRV_MAGIC, sameBytes } from "../bytes.js";
import { Column, NO_WORDS } from "../collections.js";
import type { FoundModule } from "../containers/found.js";
import { SpirvError } from "../errors.js";
import type { MemoryBudget } from "../limits.js";
import { Instructions } from "../module/instructions.js";
import type { Engine } from "../scan/engine.js";
import type { ModuleData } from "../scan/module-data.js";
import { ModuleScanner } from "../scan/module-scanner.js";
import type { SidecarEntry } from "./format.js";

/** The entry for a module: by index and hash, or by hash alone for a module that was taken out of its container. */
export function matchingEntry(entries: SidecarEntry[], { index, name, hash, offset }: FoundModule): SidecarEntry {
  const hasHash = (entry?: SidecarEntry): boolean => !!entry && !!hash && sameBytes(entry.hash, hash);
  const isBare = offset === 0;
  if (!isBare && entries[index]?.index === index && hasHash(entries[index])) return entries[index];
  const matches = entries.filter(hasHash);
  if (matches.length === 1) return matches[0];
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
  const code = new Instructions(data);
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
    // The length is written afresh, since a bulk constant has only its head.
    merged.push((code.length(row) << 16) | code.opcode(row));
    merged.append(code.words(row, 1));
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
  return {
    ...restored,
    bigEndian: data.bigEndian,
    byteLength: data.byteLength,
    stripped: { offsets: offsets.view(), rows },
  };
}
