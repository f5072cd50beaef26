// Asking several stores at once.
import { clip, SpirvError } from "../../core/base/errors.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import { originalModule } from "../sidecar/original.js";
import { parseSidecar } from "../sidecar/sidecar.js";
import { buildsText, entryLabel, keyOf, merged, type StoreEntry, withoutBareRepeats } from "./entry.js";
import type { SymbolStore } from "./symbol-store.js";

export interface Claim {
  store: SymbolStore;
  entry: StoreEntry;
}

/** Debug info that a store has for a module. */
export interface Candidate extends Claim {
  /** A sidecar or a twin. */
  read(): Promise<Uint8Array>;
}

/** What a stripped module is known by. */
export interface Identity {
  sha256: string;
  debugId: string | null;
  buildIdentifier: string | null;
}

const MOST_LISTED = 10;

export class StoreSearch {
  private readonly stores: SymbolStore[];

  /** With `build`, only what that build shipped is searched. */
  constructor(
    stores: SymbolStore[],
    private readonly options: { build?: string; signal?: AbortSignal } = {},
  ) {
    const { build } = options;
    this.stores = build === undefined ? stores : stores.map((store) => store.ofBuild(build));
  }

  /** What a log may be about. It is refused if a build may be missing. */
  all(): Promise<Claim[]> {
    return this.everything((store) => store.listEveryBuild(this.options.signal));
  }

  /** The same, as far as the stores' indexes tell. */
  listed(): Promise<Claim[]> {
    return this.everything((store) => store.list(this.options.signal));
  }

  /** Their entries have their names and builds, where the stores can tell them. */
  named(key: string): Promise<Claim[]> {
    return this.claims((store) => store.find(key, this.options.signal));
  }

  /** The shipped module that has a key, and each debug info that it may have. */
  async moduleWith(key: string): Promise<{ module: Uint8Array; candidates: Candidate[] }> {
    const claims = await this.withKey(key);
    if (claims.length === 0) throw await this.absence(key);
    if (new Set(claims.map(({ entry }) => entry.hashes.sha256)).size > 1)
      throw await this.ambiguity(claims, `${claims.length} entries have the key ${key}`);
    const [{ store, entry }] = claims;
    const { module } = await store.read(entry, this.options.signal);
    // An alias may have been given to the module before its debug info was.
    const identity = { sha256: entry.hashes.sha256, debugId: entry.debugId, buildIdentifier: null };
    const candidates =
      entry.debugBytes > 0 ? claims.map((claim) => this.own(claim)) : await this.candidatesFor(identity);
    return { module, candidates: candidates ?? [] };
  }

  /**
   * A module's sidecars or twins, by its hash. Failing that, what has its debug id or build identifier is given as a twin.
   * There are several only for a module with no debug id. Null if the stores do not know it at all.
   */
  async candidatesFor({ sha256, debugId, buildIdentifier }: Identity): Promise<Candidate[] | null> {
    const own = await this.withKey(sha256);
    const described = own.filter(({ entry }) => entry.debugBytes > 0).map((claim) => this.own(claim));
    if (described.length > 0) return debugId ? described.slice(0, 1) : described;
    const key = debugId ?? keyOf(buildIdentifier ?? "");
    const twins = (key === null ? [] : await this.withKey(key)).filter(
      ({ entry }) =>
        entry.hashes.sha256 !== sha256 && (debugId ? entry.debugBytes > 0 : entry.buildIdentifier === buildIdentifier),
    );
    if (twins.length === 0 && own.length === 0) await this.expectBuild();
    return twins.length === 0 && own.length === 0 ? null : twins.map((claim) => this.asTwin(claim));
  }

  async absence(what: string): Promise<SpirvError> {
    await this.expectBuild();
    const { build } = this.options;
    return new SpirvError(
      "not-in-store",
      `${what} is not in ${build === undefined ? "" : `build ${clip(build)} of `}${this.label}`,
    );
  }

  /** It never guesses: the same code can come from sources whose lines differ. */
  async ambiguity(claims: Claim[], fault: string): Promise<SpirvError> {
    const hashes = new Set(claims.slice(0, MOST_LISTED).map(({ entry }) => entry.hashes.sha256));
    const named = new Map<string, StoreEntry>();
    for (const hash of hashes) for (const { entry } of await this.named(hash)) named.set(entry.id, entry);
    const entries = claims.slice(0, MOST_LISTED).map(({ entry }) => named.get(entry.id) ?? entry);
    const list = `${entries.map(entryLabel).sort().join("; ")}${claims.length > MOST_LISTED ? "; …" : ""}`;
    const hasBuilds = this.options.build === undefined && new Set(entries.map(({ builds }) => builds.join())).size > 1;
    const remedy = `${hasBuilds ? 'choose with the option "build", or ' : ""}give the id of one as the file`;
    return new SpirvError("ambiguous-key", `${fault}; ${remedy}: ${list}`);
  }

  private get label(): string {
    return `the store ${this.stores.map(({ location }) => location).join(" or ")}`;
  }

  private async everything(list: (store: SymbolStore) => Promise<StoreEntry[]>): Promise<Claim[]> {
    const claims = await this.claims(list);
    if (claims.length === 0) await this.expectBuild();
    return claims;
  }

  private async expectBuild(): Promise<void> {
    const { build, signal } = this.options;
    if (build === undefined || this.stores.length === 0) return;
    for (const store of this.stores) if ((await store.list(signal)).length > 0) return;
    const others = (await Promise.all(this.stores.map((store) => store.builds(signal)))).flat();
    const known = others.length > 0 ? `; it lists ${buildsText(others)}` : "";
    throw new SpirvError("not-in-store", `${this.label} has no build called "${clip(build)}"${known}`);
  }

  private withKey(key: string): Promise<Claim[]> {
    return this.claims((store) => store.findQuickly(key, this.options.signal));
  }

  /** What any of the stores gives, each entry once. */
  private async claims(ask: (store: SymbolStore) => Promise<StoreEntry[]>): Promise<Claim[]> {
    const homes = new Map<string, SymbolStore>();
    const lists: StoreEntry[][] = [];
    for (const store of this.stores) {
      const entries = await ask(store);
      for (const { id } of entries) homes.set(id, homes.get(id) ?? store);
      lists.push(entries);
    }
    return withoutBareRepeats(merged(lists.flat())).map((entry) => ({
      store: homes.get(entry.id) as SymbolStore,
      entry,
    }));
  }

  private own(claim: Claim): Candidate {
    return {
      ...claim,
      read: async () => (await claim.store.read(claim.entry, this.options.signal)).sidecar as Uint8Array,
    };
  }

  private asTwin(claim: Claim): Candidate {
    const read = async (): Promise<Uint8Array> => {
      const { module, sidecar } = await claim.store.read(claim.entry, this.options.signal);
      return sidecar && isSidecar(sidecar)
        ? originalModule(module, parseSidecar(sidecar).entries[0].runs)
        : (sidecar ?? module);
    };
    return { ...claim, read };
  }
}
