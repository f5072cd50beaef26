// Asking several stores at once.

import { distinct } from "../../base/collections.js";
import { clip, SpirvError } from "../../base/errors.js";
import { isSidecar } from "../../containers/mix-ups.js";
import { originalModule } from "../original.js";
import { parseSidecar } from "../sidecar.js";
import { keyOf, type StoreEntry } from "./format.js";
import { type StoredModule, type SymbolStore, withoutBareRepeats } from "./store.js";

export interface Claim {
  store: SymbolStore;
  entry: StoreEntry;
}

const ID_DIGITS = 12;
const MOST_LISTED = 10;

export function entryLabel({ id, names }: StoreEntry): string {
  return names.length === 0 ? id.slice(0, ID_DIGITS) : `${clip(names[0], 200)} (${id.slice(0, ID_DIGITS)})`;
}

/** What any of the stores gives, each entry once. One with no debug info leaves its aliases to those that have some. */
export async function claimsIn(
  stores: SymbolStore[],
  ask: (store: SymbolStore) => Promise<StoreEntry[]>,
): Promise<Claim[]> {
  const claims = new Map<string, Claim>();
  for (const store of stores)
    for (const entry of await ask(store)) if (!claims.has(entry.id)) claims.set(entry.id, { store, entry });
  const kept = new Set(withoutBareRepeats(Array.from(claims.values(), ({ entry }) => entry)));
  const bare = new Map<string, StoreEntry>();
  for (const { entry } of claims.values()) if (!kept.has(entry)) bare.set(entry.hashes.sha256, entry);
  return [...claims.values()]
    .filter(({ entry }) => kept.has(entry))
    .map(({ store, entry }) => ({
      store,
      entry: { ...entry, aliases: distinct([...entry.aliases, ...(bare.get(entry.hashes.sha256)?.aliases ?? [])]) },
    }));
}

export function notInStore(stores: SymbolStore[], what: string): SpirvError {
  return new SpirvError(
    "not-in-store",
    `${what} is not in the store ${stores.map(({ location }) => location).join(" or ")}`,
  );
}

/** It never guesses: the same code can come from sources whose lines differ. */
function onlyClaim(claims: Claim[], key: string): Claim | undefined {
  if (claims.length < 2) return claims[0];
  const labels = claims.slice(0, MOST_LISTED).map(({ entry }) => entryLabel(entry));
  const list = `${labels.join(", ")}${claims.length > MOST_LISTED ? ", …" : ""}`;
  throw new SpirvError(
    "ambiguous-key",
    `${claims.length} entries have the key ${key}; give the id of one as the file: ${list}`,
  );
}

/** The entry that has a key, of any of the stores. */
export async function storedModule(stores: SymbolStore[], key: string, signal?: AbortSignal): Promise<StoredModule> {
  const claim = onlyClaim(await claimsIn(stores, (store) => store.find(key, signal)), key);
  if (!claim) throw notInStore(stores, key);
  const stored = await claim.store.read(claim.entry, signal);
  // An alias may have been given to the module before its debug info was.
  const { hashes } = claim.entry;
  return {
    ...stored,
    sidecar: stored.sidecar ?? (await debugInfoIn(stores, { ...hashes, buildIdentifier: null }, signal)) ?? undefined,
  };
}

/**
 * A module's sidecar or twin, by its hash. Failing that, what has its build identifier is given as a twin.
 * Undefined if the stores know of no debug info for it, and null if they do not know it at all.
 */
export async function debugInfoIn(
  stores: SymbolStore[],
  { sha256, buildIdentifier }: { sha256: string; buildIdentifier: string | null },
  signal?: AbortSignal,
): Promise<Uint8Array | undefined | null> {
  const own = onlyClaim(await claimsIn(stores, (store) => store.find(sha256, signal)), sha256);
  if (own?.entry.debugBytes) return (await own.store.read(own.entry, signal)).sidecar;
  const key = keyOf(buildIdentifier ?? "");
  const ofBuild = key === null ? [] : await claimsIn(stores, (store) => store.find(key, signal));
  const others = ofBuild.filter(({ entry }) => entry.buildIdentifier === buildIdentifier && entry.id !== own?.entry.id);
  const twin = onlyClaim(others, key ?? "");
  if (!twin) return own ? undefined : null;
  const { module, sidecar } = await twin.store.read(twin.entry, signal);
  const entry = sidecar && isSidecar(sidecar) ? parseSidecar(sidecar).entries[0] : undefined;
  return entry ? originalModule(module, entry.runs) : (sidecar ?? module);
}
