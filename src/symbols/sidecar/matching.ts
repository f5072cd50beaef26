// Which of a sidecar's entries, or of a twin's modules, belongs to a module.
import { bytesOf, sameBytes } from "../../core/base/bytes.js";
import type { FoundModule } from "../../core/containers/found.js";
import { SPIRV_CODE } from "../../core/containers/vgf/tables.js";
import { HASH_BYTES } from "./hash.js";
import type { SidecarEntry } from "./sidecar.js";

/** A module's index, and how many modules its file has; null for a `.pte`, which is never part of another file. */
export interface ModulePlace {
  index: number;
  count: number | null;
}

export function placeOf({ index, home }: FoundModule): ModulePlace {
  if (!home) return { index, count: 1 };
  const { uses, entries } = home.vgf;
  const count = entries.filter(({ code, codeKind }) => code && codeKind === SPIRV_CODE).length;
  return { index, count: uses.length > 0 ? null : count };
}

/** What has the module's index, unless its file was extracted from a larger one and so is numbered afresh. */
export function atSamePlace<T>(list: T[], { index, count }: ModulePlace): T | undefined {
  return (count ?? list.length) === list.length ? list[index] : undefined;
}

export function sameEntry(a: SidecarEntry, b: SidecarEntry): boolean {
  return sameBytes(a.hash, b.hash) && sameBytes(bytesOf(a.runs.words), bytesOf(b.runs.words));
}

/** The entries that may be a module's. There are several only if modules with no debug id were stripped to the same bytes. */
export function entriesFor(entries: SidecarEntry[], hash: Uint8Array, place: ModulePlace): SidecarEntry[] {
  const fits = (entry: SidecarEntry): boolean => sameBytes(entry.hash, hash.subarray(0, HASH_BYTES));
  const own = atSamePlace(entries, place);
  if (own && fits(own)) return [own];
  const fitting = entries.filter(fits);
  return fitting.every((entry) => sameEntry(entry, fitting[0])) ? fitting.slice(0, 1) : fitting;
}
