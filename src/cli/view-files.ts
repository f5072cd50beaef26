// The files that the view command gives the page, read afresh whenever they change.

import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { shownPath } from "../core/base/addresses.js";
import { cached } from "../core/base/collections.js";
import { isSpirvError } from "../core/base/errors.js";
import { DEFAULT_LIMITS } from "../core/base/limits.js";
import { openInput, type RandomAccessSource } from "../core/io/input.js";
import { modelHash } from "../jobs/probe/model/model-hash.js";
import { chosenModules } from "../model/choose-module.js";
import { decodeInput } from "../model/decode/decode.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { hashesOf } from "../model/summaries.js";
import { readDebugInfo } from "../node/debug-info-file.js";
import { addressOf, type FileSource, withSource } from "../node/files.js";
import { isOfRunner, TimingsCheck } from "../node/probe/timings.js";
import { modifiedAt } from "../node/same-file.js";
import { inMemory, seekable } from "../node/seekable.js";
import { sourcesUnder } from "../node/source-files.js";
import { agreedDebugInfo, searchOf, storedAt, storesOf } from "../node/store/open.js";
import type { StoreSearch } from "../symbols/store/search.js";
import { fitTimings } from "../viewer/files/fit-timings.js";
import { type Preload, type PreloadedFile, ROUTES, type Role } from "../viewer/preload.js";
import { type Flags, UsageError, wholeNumber } from "./arguments.js";
import { decodeOptions, httpOptions } from "./decode-options.js";
import { warnerOnce } from "./output.js";
import { readTextFile } from "./read-text.js";
import { isTable } from "./timings-folders.js";
import { allOf, base64, recorded, withAddress } from "./view-excerpts.js";
import { runFiles } from "./view-runs.js";

function whole(name: string, role: Role, bytes: Uint8Array): PreloadedFile {
  return { name, role, data: allOf(bytes) };
}

/** What the stores have for each module, by its SHA-256. The decode has shown that several builds agree. */
async function storedDebugInfo(modules: SpirvModule[], search: StoreSearch): Promise<Record<string, string>> {
  const stored: Record<string, string> = {};
  for (const module of modules) {
    const { debugId, buildIdentifier } = module;
    const sha256 = hashesOf(module)?.sha256;
    const first = sha256 && (await search.candidatesFor({ sha256, debugId, buildIdentifier }))?.[0];
    if (first) stored[sha256] = base64(await first.read());
  }
  return stored;
}

function statsOf(path: string): ReturnType<typeof statSync> {
  try {
    return path === "-" ? undefined : statSync(path);
  } catch {
    return undefined;
  }
}

export class ViewFiles {
  /** Every path that has been read. */
  readonly paths = new Set<string>();
  /** A pipe cannot be read again, so what it gave is kept. */
  private readonly kept = new Map<string, Promise<unknown>>();
  private readonly isOnDisk = new Map<string, boolean>();
  private readonly warn = warnerOnce();
  /** The sources that were in no doubt, for one version of the module. */
  private compiled?: { build: string; files: Map<string, PreloadedFile> };
  private isFirstRead = true;

  constructor(
    private readonly path: string,
    private readonly flags: Flags,
  ) {}

  /** It changes when any of the files does. */
  get version(): string {
    return Array.from(this.paths, (path) => this.versionOf(path)).join();
  }

  /** Opens the model as it now is. */
  async withModel<T>(use: (file: FileSource) => Promise<T>): Promise<T> {
    const partial = this.flags.partial !== undefined;
    const open = <U>(then: (file: FileSource) => Promise<U>): Promise<U> =>
      withSource(
        this.path,
        partial,
        async (source) => then(await seekable(source, DEFAULT_LIMITS, { partial })),
        httpOptions(this.flags),
      );
    return this.canReread(this.path) ? open(use) : use(await this.read(this.path, () => open(async (file) => file)));
  }

  /** Decodes here first, so that a bad file is reported at once. A saved page gets the bytes that the decode read. */
  async preload(): Promise<Preload> {
    const { flags } = this;
    const [partial, skip] = [flags.partial !== undefined, wholeNumber(flags, "skip", 0)];
    const options = { ...decodeOptions(flags), onStoreFile: (path: string) => this.paths.add(path) };
    const keyed = await storedAt(this.path, options);
    const sidecar = (await this.sidecar()) ?? (keyed && (await agreedDebugInfo(keyed, options)));
    const timings = await this.timings();
    const url = addressOf(this.path);
    const store = keyed || sidecar ? [] : storesOf(options);
    const decodeFrom = async (file: RandomAccessSource): Promise<[Model, PreloadedFile["data"]]> => {
      const excerpts = flags.out === undefined && !keyed && !url ? undefined : recorded(file);
      const decoded = await decodeInput(() => excerpts?.input ?? openInput(file), {
        sidecar,
        partial,
        build: flags.build,
        modified: modifiedAt(this.path),
        store: store.length > 0 ? store : undefined,
      });
      return [decoded, excerpts ? excerpts.saved() : { url: ROUTES.file }];
    };
    const [model, data] = await (keyed
      ? decodeFrom(inMemory(keyed.module))
      : url
        ? withAddress(url, options, decodeFrom)
        : this.withModel(decodeFrom));
    const stored = store.length > 0 ? await storedDebugInfo(model.modules, searchOf({ store })) : undefined;
    const modules = chosenModules(model, flags.module);
    // Later on, timings that no longer fit must not keep a rebuilt model from the page, which says so itself.
    for (const [, bytes] of this.isFirstRead ? timings : []) fitTimings(modules, bytes, { skip });
    const runs = await runFiles(this.path, flags, {
      watch: (path) => this.paths.add(path),
      read: (path) => this.read(path, () => readTextFile(path)),
      hashModel: () => this.withModel(async (file) => modelHash(file)),
      isFirstRead: this.isFirstRead,
    });
    this.isFirstRead = false;
    const files: PreloadedFile[] = [
      { name: basename(shownPath(this.path)), role: "model", data, stored },
      ...(sidecar ? [whole(basename(shownPath(flags.sidecar ?? "the store's entry")), "sidecar", sidecar)] : []),
      ...timings.map(([path, bytes]) => whole(basename(path), "timings", bytes)),
      ...runs,
      ...this.sources(model.modules),
    ];
    return { files, module: flags.module === undefined ? undefined : modules[0].index, partial, skip };
  }

  private versionOf(path: string): string {
    const stats = this.isOnDisk.get(path) !== false && statsOf(path);
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "";
  }

  private canReread(path: string): boolean {
    this.paths.add(path);
    return cached(this.isOnDisk, path, () => !!statsOf(path)?.isFile());
  }

  private read<T>(path: string, read: () => Promise<T>): Promise<T> {
    return this.canReread(path) ? read() : (cached(this.kept, path, read) as Promise<T>);
  }

  private async sidecar(): Promise<Uint8Array | undefined> {
    const path = this.flags.sidecar;
    if (path === undefined) return undefined;
    return this.read(path, () => readDebugInfo(path, httpOptions(this.flags)));
  }

  /** One file, or those of a folder. */
  private async timings(): Promise<(readonly [path: string, bytes: Uint8Array])[]> {
    const given = this.flags.timings;
    let paths = given === undefined ? [] : [given];
    if (given !== undefined && statsOf(given)?.isDirectory()) {
      this.paths.add(given);
      const tables = readdirSync(given).filter(isTable);
      const ofRunner = tables.filter(isOfRunner);
      paths = (ofRunner.length > 0 ? ofRunner : tables).sort().map((name) => join(given, name));
      if (paths.length === 0) throw new UsageError(`there is no .json, .csv or .tsv file in ${given}`);
    }
    const check = new TimingsCheck(this.path, httpOptions(this.flags));
    const files = paths.map(async (path) => {
      const bytes = await this.read(path, () => readTextFile(path));
      try {
        await check.expectOfModel(path);
        return [[path, bytes] as const];
      } catch (error) {
        // A rebuilt model must still reach the page, without the timings of the one before it.
        if (this.isFirstRead || !isSpirvError(error, "timings-mismatch")) throw error;
        this.warn(error.message);
        return [];
      }
    });
    return (await Promise.all(files)).flat();
  }

  /** Only the files that a module names and does not embed. An edit is not followed until it has been compiled. */
  private sources(modules: SpirvModule[]): PreloadedFile[] {
    const root = this.flags["source-root"];
    if (root === undefined) return [];
    const build = this.versionOf(this.path);
    const compiled = this.compiled?.build === build ? this.compiled.files : new Map<string, PreloadedFile>();
    this.compiled = { build, files: compiled };
    const warnings: string[] = [];
    const readSource = sourcesUnder(root, {
      onRead: (path) => this.paths.add(path),
      onWarning: (text) => warnings.push(text),
    });
    const files = new Map(compiled);
    for (const module of modules) {
      for (const { file, text } of module.sources) {
        const bytes = !text && !files.has(file) && readSource(file, module);
        const said = warnings.splice(0);
        for (const each of said) this.warn(each);
        if (bytes) files.set(file, { ...whole(file, "source", bytes), warning: said[0] });
        if (bytes && said.length === 0) compiled.set(file, files.get(file) as PreloadedFile);
      }
    }
    return [...files.values()];
  }
}
