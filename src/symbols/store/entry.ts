// What a store knows of one shipped module, and the keys that lead to it.
import { addTo, distinct } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import type { ModuleHashes } from "../sidecar/module-hashes.js";

/** One shipped module in a store, with its debug info. */
export interface StoreEntry {
  /** The SHA-256 of the module and its debug info together. It is a key too, and only this entry has it. */
  id: string;
  /** Of the shipped module. */
  hashes: ModuleHashes;
  /** The id that `strip` wrote into the module. */
  debugId: string | null;
  /** As the module gives it. */
  buildIdentifier: string | null;
  /** Further keys, for hashes that only a vendor's tool can compute. */
  aliases: string[];
  /** The paths that it was added under. */
  names: string[];
  /** The named builds that shipped it. */
  builds: string[];
  /** The files of its compilation units. */
  sources: string[];
  /** The shipped module's length. */
  moduleBytes: number;
  /** The length of its sidecar or twin; 0 if it has neither. */
  debugBytes: number;
  /** Only from `list`: a Bloom filter of its instructions, in base64. */
  filter?: string;
  /** @internal On a page: the build did not add it, but has a stripped module that needs it kept. */
  isBorrowed?: true;
}

const ID_DIGITS = 12;
const MOST_BUILDS_SHOWN = 5;
/** Mesa prints a BLAKE3 as eight little-endian words. */
export const MESA_HASH = /\{?\s*((?:0x[\da-f]{1,8}\s*,\s*){7}0x[\da-f]{1,8})\s*\}?/i;
const WHOLE_MESA_HASH = /* @__PURE__ */ new RegExp(`^(?:\\w+:)?\\s*${MESA_HASH.source}$`, "i");

const byteOrder = (word: string): string =>
  word
    .trim()
    .slice(2)
    .padStart(8, "0")
    .replace(/(..)(..)(..)(..)/, "$4$3$2$1");

/** A hash as people paste it, in the store's spelling; null for any other text, and for a placeholder of zeros. */
export function keyOf(text: string): string | null {
  const words = WHOLE_MESA_HASH.exec(text.trim())?.[1].split(",");
  const key = (words?.map(byteOrder).join("") ?? text).trim().toLowerCase().replace(/^0x/, "").replaceAll("-", "");
  return isKey(key) && /[^0]/.test(key) ? key : null;
}

export const isKey = (value: unknown): value is string => typeof value === "string" && /^[\da-f]{8,128}$/.test(value);

export function keysOf({ hashes, debugId, buildIdentifier, aliases, id }: StoreEntry): string[] {
  const identifier = keyOf(buildIdentifier ?? "");
  return distinct(
    [hashes.sha256, hashes.blake3, hashes.fossilize, debugId ?? [], identifier ?? [], aliases, id].flat(),
  );
}

export const hasKey = (entry: StoreEntry, start: string): boolean => keysOf(entry).some((key) => key.startsWith(start));

export const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === "string");

/** Null unless it is an entry. What a file does not record is empty. */
export function asEntry(value: unknown): StoreEntry | null {
  const { id, hashes, debugId = null, buildIdentifier, sources, moduleBytes, debugBytes, filter } = Object(value);
  const { aliases = [], names = [], isBorrowed } = Object(value);
  const isSound =
    [id, hashes?.sha256, hashes?.blake3, hashes?.fossilize, debugId ?? id].every(isKey) &&
    [aliases, names, sources, [buildIdentifier ?? "", filter ?? ""]].every(isTextList) &&
    aliases.every(isKey) &&
    [moduleBytes, debugBytes].every((length) => Number.isSafeInteger(length) && length >= 0) &&
    !/[^\w+/=]/.test(filter ?? "");
  if (!isSound) return null;
  const entry = { id, hashes, debugId, buildIdentifier, aliases, names, builds: [], sources, moduleBytes, debugBytes };
  return { ...entry, ...(filter !== undefined && { filter }), ...(isBorrowed === true && { isBorrowed }) };
}

/** One entry with every name, alias and build of several. */
function joined(entries: StoreEntry[]): StoreEntry {
  const all = (list: "aliases" | "names" | "builds"): string[] => distinct(entries.flatMap((entry) => entry[list]));
  const filter = entries.find((entry) => entry.filter)?.filter;
  return {
    ...(entries.find(({ isBorrowed }) => !isBorrowed) ?? entries[0]),
    aliases: all("aliases"),
    names: all("names"),
    builds: all("builds"),
    ...(filter && { filter }),
  };
}

/** Each entry once. */
export function merged(entries: StoreEntry[]): StoreEntry[] {
  const byId = new Map<string, StoreEntry[]>();
  for (const entry of entries) addTo(byId, entry.id, entry);
  return Array.from(byId.values(), joined);
}

/** An entry with no debug info is no rival to one that has some for the same module, and passes its names on to that. */
export function withoutBareRepeats(entries: StoreEntry[]): StoreEntry[] {
  const described = new Set(entries.filter(({ debugBytes }) => debugBytes > 0).map(({ hashes }) => hashes.sha256));
  const bare = new Map(entries.filter(({ debugBytes }) => debugBytes === 0).map((each) => [each.hashes.sha256, each]));
  return entries.flatMap((entry) => {
    const { sha256 } = entry.hashes;
    if (entry.debugBytes === 0) return described.has(sha256) ? [] : entry;
    const repeat = bare.get(sha256);
    // With no debug id, the build that shipped the bare module may have had other debug info.
    return repeat ? joined([entry, { ...repeat, builds: entry.debugId ? repeat.builds : [] }]) : entry;
  });
}

/** `build 41` or `builds 41, 42`. */
export function buildsText(builds: string[]): string {
  const shown = builds.slice(0, MOST_BUILDS_SHOWN).map((name) => clip(name));
  const more = builds.length > shown.length ? ` and ${builds.length - shown.length} more` : "";
  return `build${builds.length === 1 ? "" : "s"} ${shown.join(", ")}${more}`;
}

export function entryLabel({ id, names, builds }: StoreEntry): string {
  const details = [id.slice(0, ID_DIGITS), builds.length > 0 ? buildsText(builds) : []].flat().join(", ");
  return names.length === 0 ? details : `${clip(names[0], 200)} (${details})`;
}
