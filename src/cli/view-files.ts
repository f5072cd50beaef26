// The files that the view command gives the page, read afresh whenever they change.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { cached } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import { decode, type SpirvModule } from "../index.js";
import { openInput } from "../io/input.js";
import { Pacer } from "../io/pacing.js";
import { readAll } from "../io/watched-input.js";
import { type FileSource, withSource } from "../node/files.js";
import { seekable } from "../node/seekable.js";
import { sourceReader } from "../node/source-files.js";
import { pipelineOf } from "../profile/matching.js";
import { chosenModules } from "../reports/choose-module.js";
import { checkSidecarStart } from "../symbols/sidecar.js";
import { fitTimings } from "../viewer/files/fit-timings.js";
import { type Excerpts, type Preload, ROUTES, type Role } from "../viewer/preload.js";
import { type Flags, UsageError, wholeNumber } from "./arguments.js";
import { readTextFile } from "./read-text.js";

const LARGEST_SAVED = 2 ** 28;

const base64 = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");

function whole(name: string, role: Role, bytes: Uint8Array): Preload["files"][number] {
  return { name, role, data: { size: bytes.length, ranges: [{ offset: 0, bytes: base64(bytes) }] } };
}

function statsOf(path: string): ReturnType<typeof statSync> {
  try {
    return path === "-" ? undefined : statSync(path);
  } catch {
    return undefined;
  }
}

/** A file that keeps the ranges that are read of it. */
function recorded(file: FileSource): FileSource & Excerpts {
  const ranges: Excerpts["ranges"] = [];
  let saved = 0;
  const read = (offset: number, length: number): Uint8Array => {
    const bytes = file.read(offset, length);
    saved += bytes.length;
    if (saved > LARGEST_SAVED)
      throw new SpirvError("limit-exceeded", "a saved page holds at most 256 MiB of modules", offset);
    ranges.push({ offset, bytes: base64(bytes) });
    return bytes;
  };
  return { size: file.size, read, ranges };
}

export class ViewFiles {
  /** Every path that has been read. */
  readonly paths = new Set<string>();
  /** A pipe or an address cannot be read again, so what it gave is kept. */
  private readonly kept = new Map<string, Promise<unknown>>();
  private readonly isOnDisk = new Map<string, boolean>();
  private isFirstRead = true;

  constructor(
    private readonly path: string,
    private readonly flags: Flags,
  ) {}

  /** It changes when any of the files does. */
  get version(): string {
    return Array.from(this.paths, (path) => {
      const stats = this.isOnDisk.get(path) !== false && statsOf(path);
      return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
    }).join();
  }

  /** Opens the model as it now is. */
  async withModel<T>(use: (file: FileSource) => Promise<T>): Promise<T> {
    const partial = this.flags.partial !== undefined;
    const open = <U>(then: (file: FileSource) => Promise<U>): Promise<U> =>
      withSource(this.path, partial, async (source) => then(await seekable(source, DEFAULT_LIMITS, { partial })));
    return this.canReread(this.path) ? open(use) : use(await this.read(this.path, () => open(async (file) => file)));
  }

  /** Decodes here first, so that a bad file is reported at once. A saved page gets the bytes that the decode read. */
  async preload(): Promise<Preload> {
    const { flags } = this;
    const [partial, skip] = [flags.partial !== undefined, wholeNumber(flags, "skip", 0)];
    const sidecar = await this.sidecar();
    const timings = await this.timings();
    const [model, data] = await this.withModel(async (file) => {
      const excerpts = flags.out === undefined ? undefined : recorded(file);
      const decoded = await decode(excerpts ?? file, { sidecar, partial });
      return [decoded, excerpts ? { size: excerpts.size, ranges: excerpts.ranges } : { url: ROUTES.file }] as const;
    });
    const modules = chosenModules(model, flags.module);
    // Later on, timings that no longer fit must not keep a rebuilt model from the page, which says so itself.
    for (const [, bytes] of this.isFirstRead ? timings : []) fitTimings(modules, bytes, { skip });
    this.isFirstRead = false;
    const files: Preload["files"] = [
      { name: basename(this.path), role: "model", data },
      ...(sidecar ? [whole(basename(flags.sidecar ?? ""), "sidecar", sidecar)] : []),
      ...timings.map(([path, bytes]) => whole(basename(path), "timings", bytes)),
      ...this.sources(model.modules),
    ];
    return { files, module: flags.module === undefined ? undefined : modules[0].index, partial, skip };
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
    return this.read(path, () =>
      withSource(path, false, (source) => readAll(openInput(source), new Pacer(), DEFAULT_LIMITS, checkSidecarStart)),
    );
  }

  /** One file, or those of a folder. */
  private timings(): Promise<(readonly [path: string, bytes: Uint8Array])[]> {
    const given = this.flags.timings;
    let paths = given === undefined ? [] : [given];
    if (given !== undefined && statsOf(given)?.isDirectory()) {
      this.paths.add(given);
      const tables = readdirSync(given).filter((name) => /^[^.].*\.(jsonl?|csv|tsv)$/i.test(name));
      const ofRunner = tables.filter((name) => pipelineOf(name) !== undefined);
      paths = (ofRunner.length > 0 ? ofRunner : tables).sort().map((name) => join(given, name));
      if (paths.length === 0) throw new UsageError(`there is no .json, .csv or .tsv file in ${given}`);
    }
    return Promise.all(paths.map(async (path) => [path, await this.read(path, () => readTextFile(path))] as const));
  }

  /** Only the files that a module names and does not embed. */
  private sources(modules: SpirvModule[]): Preload["files"] {
    const root = this.flags["source-root"];
    if (root === undefined) return [];
    const readSource = sourceReader(root, (path) => this.paths.add(path));
    const names = new Set(modules.flatMap(({ sources }) => sources.flatMap(({ file, text }) => (text ? [] : file))));
    return [...names].flatMap((name) => {
      const bytes = readSource(name);
      return bytes ? whole(name, "source", bytes) : [];
    });
  }
}
