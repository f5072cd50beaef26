// The files that the view command gives the page, read afresh whenever they change.

import { toBase64 } from "@exodus/bytes/base64.js";
import { fromBase64 } from "../core/base/bytes.js";
import { DEFAULT_LIMITS } from "../core/base/limits.js";
import { inMemory } from "../core/io/in-memory.js";
import { openInput, type RandomAccessSource } from "../core/io/input.js";
import { isOfAnother } from "../jobs/compare/sidecars.js";
import { modelHash } from "../jobs/probe/model/model-hash.js";
import { type Preload, type PreloadedFile, ROUTES, type Role } from "../jobs/view/preload.js";
import { chosenModules } from "../model/choose-module.js";
import { decodeInput } from "../model/decode/decode.js";
import { decodeSync } from "../model/decode/decode-sync.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { hashesOf } from "../model/summaries.js";
import { readDebugInfo } from "../node/debug-info-file.js";
import { addressOf, type FileSource, withSource } from "../node/files.js";
import { isProgramFolder } from "../node/probe/program/run-folder.js";
import { modifiedAt } from "../node/same-file.js";
import { seekable } from "../node/seekable.js";
import { sourcesUnder } from "../node/source-files.js";
import { agreedDebugInfo, searchOf, storedAt, storesOf } from "../node/store/open.js";
import { isFolder } from "../node/walk.js";
import type { StoreSearch } from "../symbols/store/search.js";
import { type Flags, UsageError } from "./arguments.js";
import { decodeOptions, httpOptions } from "./decode-options.js";
import { warnerOnce } from "./output.js";
import { readingOf } from "./read-timings.js";
import { allOf, recorded, withAddress } from "./view-excerpts.js";
import { isReference, ViewRuns } from "./view-runs.js";
import { WatchedFiles } from "./view-watch.js";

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
    if (first) stored[sha256] = toBase64(await first.read());
  }
  return stored;
}

export class ViewFiles {
  readonly watched: WatchedFiles;
  private readonly runs: ViewRuns;
  private readonly warn = warnerOnce();
  /** The sources that were in no doubt, for one version of the module. */
  private compiled?: { build: string; files: Map<string, PreloadedFile> };

  constructor(
    private readonly path: string,
    private readonly flags: Flags,
  ) {
    const { sidecars = [], timings = [], run = [], against = [] } = flags;
    this.watched = new WatchedFiles([path, ...sidecars, ...timings, ...run, ...against]);
    this.runs = new ViewRuns(flags, this.watched);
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
    return this.watched.canReread(this.path)
      ? open(use)
      : use(await this.watched.read(this.path, () => open(async (file) => file)));
  }

  /** Decodes here first, so that a bad file is reported at once. */
  async preload(): Promise<Preload> {
    const { flags, path } = this;
    const opened = isFolder(path) ? undefined : await this.open();
    if (!opened && !isProgramFolder(path))
      throw new UsageError(
        `${path} is a folder that probe -- PROGRAM did not write: for a model's run, use view MODEL --run ${path}`,
      );
    let hash: string | undefined;
    const hashModel = async (): Promise<string> => {
      hash ??= await this.withModel(async (file) => modelHash(file));
      return hash;
    };
    const runs = await this.runs.read({ path, model: opened?.model, hash: hashModel });
    const shaders = runs.flatMap(({ shader, data }) =>
      shader && "ranges" in data ? fromBase64(data.ranges[0].bytes) : [],
    );
    const modules = [...(opened?.model.modules ?? []), ...shaders.flatMap((bytes) => decodeSync(bytes).modules)];
    const [model, ...debugInfo] = opened?.files ?? [];
    return {
      files: [
        ...(model ? [{ ...model, hash, modified: modifiedAt(path) }] : []),
        ...debugInfo,
        ...runs,
        ...this.sources(modules),
      ],
      module: opened && flags.module !== undefined ? chosenModules(opened.model, flags.module)[0].index : undefined,
      partial: flags.partial !== undefined,
      reading: readingOf(flags),
    };
  }

  /** The model, and then its sidecar. A saved page gets only the bytes that the decode read. */
  private async open(): Promise<{ model: Model; files: PreloadedFile[] }> {
    const { flags, path, watched } = this;
    const options = { ...decodeOptions(flags), onStoreFile: (each: string) => watched.paths.add(each) };
    const keyed = await storedAt(path, options);
    const url = addressOf(path);
    const decodeWith = (sidecar?: Uint8Array): Promise<{ model: Model; file: PreloadedFile }> => {
      const store = keyed || sidecar ? [] : storesOf(options);
      const decodeFrom = async (source: RandomAccessSource): Promise<{ model: Model; file: PreloadedFile }> => {
        const excerpts = flags.out === undefined && !keyed && !url ? undefined : recorded(source);
        const model = await decodeInput(() => excerpts?.input ?? openInput(source), {
          sidecar,
          partial: options.partial,
          build: flags.build,
          modified: modifiedAt(path),
          store: store.length > 0 ? store : undefined,
        });
        const stored = store.length > 0 ? await storedDebugInfo(model.modules, searchOf({ store })) : undefined;
        const data = excerpts ? excerpts.saved() : { url: ROUTES.file };
        return { model, file: { name: watched.nameOf(path), role: "model", data, stored } };
      };
      if (keyed) return decodeFrom(inMemory(keyed.module));
      return url ? withAddress(url, options, decodeFrom) : this.withModel(decodeFrom);
    };
    const sidecars = await this.sidecars();
    const fromStore = sidecars.length === 0 && keyed && (await agreedDebugInfo(keyed, options));
    if (fromStore) sidecars.push({ name: "the store's entry", bytes: fromStore });
    for (const { name, bytes } of sidecars) {
      try {
        const { model, file } = await decodeWith(bytes);
        return { model, files: [file, whole(name, "sidecar", bytes)] };
      } catch (error) {
        // It may be the earlier model's, and comparing the two refuses one that fits neither.
        if (!isOfAnother(error) || !flags.against?.some((each) => !isReference(each))) throw error;
      }
    }
    const { model, file } = await decodeWith();
    return { model, files: [file] };
  }

  private sidecars(): Promise<{ name: string; bytes: Uint8Array }[]> {
    const { flags, watched } = this;
    const paths = watched.distinct(flags.sidecars ?? []);
    if (paths.length > 1 + (flags.against?.length ?? 0)) throw new UsageError("one model takes one --sidecar");
    const read = (path: string): Promise<Uint8Array> =>
      watched.read(path, () => readDebugInfo(path, httpOptions(flags)));
    return Promise.all(paths.map(async (path) => ({ name: watched.nameOf(path), bytes: await read(path) })));
  }

  /** Only the files that a module names and does not embed. An edit is not followed until it has been compiled. */
  private sources(modules: SpirvModule[]): PreloadedFile[] {
    const root = this.flags["source-root"];
    if (root === undefined) return [];
    const build = this.watched.versionOf(this.path);
    const compiled = this.compiled?.build === build ? this.compiled.files : new Map<string, PreloadedFile>();
    this.compiled = { build, files: compiled };
    const warnings: string[] = [];
    const readSource = sourcesUnder(root, {
      onRead: (path) => this.watched.paths.add(path),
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
