import { distinct } from "../../core/base/collections.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { DEFAULT_LIMITS } from "../../core/base/limits.js";
import { buildsIn, coverageOf, entriesOf, incompleteIndex, mayLackBuilds } from "./catalog.js";
import { entryLabel, hasKey, keyOf, merged, type StoreEntry, withoutBareRepeats } from "./entry.js";
import { mapInTurns, missing, readIfThere, readListed, type StoreFiles } from "./files.js";
import {
  type BuildName,
  CLAIM_FILE,
  damaged,
  hashPath,
  KEY_DIGITS,
  type KeyClaim,
  keyFolder,
  keyIndexPath,
  LONGEST_LIST,
  MARKER,
  ownKeyPath,
  parseClaims,
  sha256Of,
  versionIn,
} from "./format.js";
import { joinObject, parseObject, type StoredModule, type StoredObject } from "./objects.js";
import { findOld, listOld, oldObjectPath, readOld } from "./version-1.js";

const MOST_KEPT_BYTES = 2 ** 25;

const byName = (a: StoreEntry, b: StoreEntry): number => (`${a.names[0]} ${a.id}` < `${b.names[0]} ${b.id}` ? -1 : 1);

const hasNothingToGoOn = ({ debugId, debugBytes, sources, buildIdentifier }: StoreEntry): boolean =>
  debugId === null && debugBytes === 0 && sources.length === 0 && buildIdentifier === null;

/** Whether no other build could answer differently for the key: it names the entry, or a module that says which debug info is its own. */
function isSettledBy({ id, hashes, debugId, debugBytes, sources }: StoreEntry, key: string): boolean {
  const isSelfDescribed = debugId !== null || (debugBytes === 0 && sources.length > 0);
  const keys = [debugBytes > 0 ? id : [], debugId ?? [], isSelfDescribed ? Object.values(hashes) : []];
  return keys.flat().some((each) => each.startsWith(key));
}

/** Reads a symbol store. Whatever it gives has been checked against its hash. */
export class SymbolStore {
  /** Its folder or address. */
  readonly location: string;
  readonly #files: StoreFiles;
  readonly #build?: string;
  #version?: number;
  #ofBuild?: StoreEntry[];
  /** Objects and texts, by path. An object is read to be found and again to be used, and many share their texts. */
  readonly #kept = new Map<string, unknown>();
  #keptBytes = 0;

  /** `openStore` and `openStoreAt` give the usual ones. */
  constructor(files: StoreFiles, build?: string) {
    this.#files = files;
    this.#build = build;
    this.location = files.location;
  }

  /** The same store, with only what one named build shipped. It is empty if there is no such build. */
  ofBuild(name: string): SymbolStore {
    return name === this.#build ? this : new SymbolStore(this.#files, name);
  }

  /** The names of its builds. */
  async builds(signal?: AbortSignal): Promise<string[]> {
    await this.#check(signal);
    return (await buildsIn(this.#files, signal)).filter((name) => name !== null);
  }

  /**
   * The entries that have a hash, debug id, build identifier, alias or id, or one that starts with these 8 digits or more.
   * From a server, one that is found without an index has no `names` or `builds`.
   */
  async find(text: string, signal?: AbortSignal): Promise<StoreEntry[]> {
    const found = await this.findQuickly(text, signal);
    if (!this.#files.list || found.length === 0) return found;
    const listed = new Map((await this.list(signal)).map(({ filter: _, ...entry }) => [entry.id, entry]));
    return found.map((entry) => listed.get(entry.id) ?? entry);
  }

  /** The entries that have a key, as `find` gives them, but without the search for their names and builds. */
  async findQuickly(text: string, signal?: AbortSignal): Promise<StoreEntry[]> {
    const key = keyOf(text);
    if (key === null)
      throw new SpirvError("not-in-store", `"${clip(text)}" is not a key: give 8 hex digits or more, not all 0`);
    await this.#check(signal);
    const found = await (this.#build === undefined ? this.#inAnyBuild(key, signal) : this.#inBuild(key, signal));
    return found.map(({ filter: _, ...entry }) => entry);
  }

  /** Every entry, by name. From a server, `onWarning` is told if the list may lack what another job uploaded. */
  async list(signal?: AbortSignal): Promise<StoreEntry[]> {
    const entries = await this.#entries(signal);
    const builds = await this.#doubtedBuilds(signal);
    if (builds && entries.length > 0) {
      const source = `the list of modules (${entries.length}) came from an index of ${this.location}`;
      this.#files.onWarning?.(
        `${source}, which covers ${coverageOf(builds)}; if other jobs have uploaded there, run store repair`,
      );
    }
    return entries;
  }

  /** @internal As `list`, for a log. Where builds are named, a missing one may be the very revision that it is about. */
  async listEveryBuild(signal?: AbortSignal): Promise<StoreEntry[]> {
    const builds = this.#build === undefined ? await this.#doubtedBuilds(signal) : null;
    if (builds?.some((name) => name !== null))
      throw incompleteIndex(this.#files, "a search of the whole store", builds);
    return this.list(signal);
  }

  /** The module of an entry, and its debug info. */
  async read(entry: StoreEntry, signal?: AbortSignal): Promise<StoredModule> {
    const path = hashPath("objects", entry.id);
    if (entry.moduleBytes + entry.debugBytes > DEFAULT_LIMITS.retainedBytes)
      throw new SpirvError("limit-exceeded", `${path} of the store ${this.location} is over 2 GiB`);
    await this.#check(signal);
    const readNew = async (): Promise<StoredModule | undefined> => {
      const object = await this.#object(entry.id, signal);
      if (!object) return undefined;
      const texts = await mapInTurns(object.cuts, ([, hash]) => this.#text(hash, signal));
      const stored = joinObject({ ...object, entry }, texts);
      if (!stored) throw damaged(this.location, path, "does not have its hash");
      return stored;
    };
    const readers = [readNew, () => readOld(this.#files, entry, signal)];
    const [first, second] = this.#version === 1 ? readers.reverse() : readers;
    const stored = (await first()) ?? (await second());
    if (!stored) throw missing(this.#files, this.#version === 1 ? oldObjectPath(entry.id) : path);
    return stored;
  }

  async #check(signal?: AbortSignal): Promise<void> {
    this.#version ??= versionIn(this.location, await this.#files.read(MARKER, LONGEST_LIST, signal));
  }

  /** The builds that a server's index covers, if it may not have all there is. A store of version 1 has no index. */
  async #doubtedBuilds(signal?: AbortSignal): Promise<BuildName[] | null> {
    await this.#check(signal);
    if (!(await mayLackBuilds(this.#files, signal))) return null;
    const builds = this.#build === undefined ? await buildsIn(this.#files, signal) : [this.#build];
    return builds.length > 0 ? builds : null;
  }

  async #entries(signal?: AbortSignal): Promise<StoreEntry[]> {
    await this.#check(signal);
    const [files, build] = [this.#files, this.#build];
    if (this.#ofBuild) return this.#ofBuild;
    const all = merged(await entriesOf(files, build === undefined ? await buildsIn(files, signal) : [build], signal));
    const listed = all.filter(({ builds }) => build === undefined || builds.length > 0);
    const others = await (build === undefined ? listOld(files, signal) : this.#borrowedBy(listed, signal));
    const entries = withoutBareRepeats(merged([...listed, ...others])).sort(byName);
    if (build !== undefined) this.#ofBuild = entries;
    return entries;
  }

  /** The debug info of the modules that were stripped before a build added them. Only a debug id can say whose it is. */
  async #borrowedBy(entries: StoreEntry[], signal?: AbortSignal): Promise<StoreEntry[]> {
    const ids = entries.flatMap(({ debugId, debugBytes }) => (debugBytes === 0 && debugId) || []);
    const found = await mapInTurns(ids, async (id) => (await this.#byKey(id, signal)).entries);
    return found.flat().filter(({ debugBytes }) => debugBytes > 0);
  }

  async #inAnyBuild(key: string, signal?: AbortSignal): Promise<StoreEntry[]> {
    const { entries, indexed } = await this.#byKey(key, signal);
    if (indexed && !entries.every((entry) => isSettledBy(entry, key)) && (await mayLackBuilds(this.#files, signal)))
      throw incompleteIndex(this.#files, `the key ${key} may be several builds', so it`, indexed);
    if (entries.some(hasNothingToGoOn) && entries.some(({ debugBytes }) => debugBytes > 0))
      this.#files.onWarning?.(
        'this module has no debug id, and was also added with no debug info, so its lines may be another build\'s: give the option "build"',
      );
    if (entries.length > 0 || key.length >= KEY_DIGITS || this.#files.list) return entries;
    // A server cannot be asked for the files that start with some digits.
    const listed = (await this.list(signal)).filter((entry) => hasKey(entry, key));
    const builds = listed.every((entry) => isSettledBy(entry, key)) ? null : await this.#doubtedBuilds(signal);
    if (builds) throw incompleteIndex(this.#files, `the key ${key} may be several builds', so it`, builds);
    return listed;
  }

  async #inBuild(key: string, signal?: AbortSignal): Promise<StoreEntry[]> {
    const entries = await this.#entries(signal);
    const listed = entries.filter((entry) => hasKey(entry, key));
    const isSettled = listed.some((entry) => isSettledBy(entry, key));
    // When two jobs share a build's name, the build's index is that of the one that uploaded last.
    const asksKey = entries.length > 0 && !isSettled && (await mayLackBuilds(this.#files, signal));
    const others = (asksKey ? (await this.#byKey(key, signal)).entries : []).filter(
      (entry) => isSettledBy(entry, key) || entry.builds.includes(this.#build as string),
    );
    const found = merged([...listed, ...others]);
    if (asksKey && found.some((entry) => !isSettledBy(entry, key)))
      this.#files.onWarning?.(
        `with no debug id, this answer holds only if all the jobs of build ${clip(this.#build as string)} compiled one revision; store repair would make sure`,
      );
    if (found.length > 0 && found.every(hasNothingToGoOn))
      this.#files.onWarning?.(
        `build ${clip(this.#build as string)} added ${entryLabel(found[0])} stripped and with no debug id, so it has no debug info for it`,
      );
    return found;
  }

  /** `indexed` has the builds that a server's index of the key covers, if the entries came from one. */
  async #byKey(key: string, signal?: AbortSignal): Promise<{ entries: StoreEntry[]; indexed?: BuildName[] }> {
    const files = this.#files;
    const claimsAt = async (path: string): Promise<KeyClaim[]> =>
      ((await readIfThere(files, path, parseClaims, signal)) ?? []).filter((claim) => claim.key.startsWith(key));
    const own = key.length < KEY_DIGITS ? [] : await claimsAt(ownKeyPath(key));
    if (own.length > 0) return { entries: await this.#claimed(own, signal) };

    const names = await files.list?.(keyFolder(key), signal);
    const paths = names
      ?.filter((name) => name.startsWith(key.slice(0, KEY_DIGITS)) && CLAIM_FILE.test(name))
      .map((name) => `${keyFolder(key)}/${name}`) ?? [keyIndexPath(key)];
    const claims = (await mapInTurns(paths, claimsAt)).flat();
    const entries = merged([...(await this.#claimed(claims, signal)), ...(await findOld(files, key, signal))]);
    return names || claims.length === 0
      ? { entries }
      : { entries, indexed: claims.flatMap(({ builds = [] }) => builds) };
  }

  #claimed(claims: KeyClaim[], signal?: AbortSignal): Promise<StoreEntry[]> {
    return mapInTurns(claims, async ({ key, id, names = [], builds = [] }) => {
      const entry = (await this.#object(id, signal))?.entry;
      if (!entry) throw missing(this.#files, hashPath("objects", id));
      const aliases = hasKey(entry, key) ? [] : [key];
      return { ...entry, aliases, names, builds: distinct(builds.filter((name) => name !== null)) };
    });
  }

  async #object(id: string, signal?: AbortSignal): Promise<StoredObject | undefined> {
    const path = hashPath("objects", id);
    const object =
      (this.#kept.get(path) as StoredObject) ?? (await readIfThere(this.#files, path, parseObject, signal));
    return object && this.#keep(path, object, object.rest.length);
  }

  async #text(hash: string, signal?: AbortSignal): Promise<Uint8Array> {
    const path = hashPath("texts", hash);
    const parse = (bytes: Uint8Array): Uint8Array | undefined => (sha256Of(bytes) === hash ? bytes : undefined);
    const text = (this.#kept.get(path) as Uint8Array) ?? (await readListed(this.#files, path, parse, signal));
    return this.#keep(path, text, text.length);
  }

  #keep<T>(path: string, value: T, bytes: number): T {
    if (this.#kept.has(path)) return value;
    this.#keptBytes += bytes;
    if (this.#keptBytes > MOST_KEPT_BYTES) {
      this.#kept.clear();
      this.#keptBytes = bytes;
    }
    this.#kept.set(path, value);
    return value;
  }
}
