import { basename } from "node:path";
import { SpirvError } from "../base/errors.js";
import { resolveLimits } from "../base/limits.js";
import { type DecodeOptions, decode, decodeSync, type HttpOptions, type SyncOptions } from "../index.js";
import { chosenModules } from "../reports/choose-module.js";
import { debugInfoAdvice } from "../reports/info.js";
import { sha256Of } from "../symbols/store/format.js";
import { debugInfoIn, notInStore } from "../symbols/store/lookup.js";
import { originalOf } from "../write/debug-info.js";
import type { SourceReader } from "../write/embed.js";
import type { Names } from "../write/names.js";
import type { OpenFile, Piece } from "../write/pieces.js";
import { planAddUnits, planAnnotate, planEmbed, planRestore, planStrip, type WriteOptions } from "../write/plans.js";
import type { NewUnit } from "../write/units.js";
import { type Chunks, type Output, writeAtomically } from "./atomic-write.js";
import { readDebugInfo } from "./debug-info-file.js";
import { type FileSource, withSource } from "./files.js";
import { expectApart, isSameFile, statsOf } from "./same-file.js";
import { seekable } from "./seekable.js";
import { expectNoSidecarAt, SidecarFile } from "./sidecar-file.js";
import { storedAt, storesOf, withoutFinders } from "./store-folder.js";
import { addStripped, StoreWriter } from "./store-writer.js";

/** Options for the functions that write files. */
export type WriteFileOptions = WriteOptions &
  HttpOptions &
  Pick<SyncOptions, "engine" | "limits" | "signal" | "onProgress">;

const COPY_BYTES = 1 << 20;

export function withFile<T>(
  input: string,
  output: string,
  options: WriteFileOptions,
  use: (file: OpenFile, gzip: boolean) => Promise<T>,
): Promise<T> {
  return withSource(
    input,
    false,
    async (source) => {
      const inPlace = input !== "-" && output !== "-" && isSameFile(input, output);
      if (inPlace && source instanceof Uint8Array) {
        throw new SpirvError(
          "cannot-write",
          `${input} is a text file and the output is binary, so give the output another name`,
        );
      }
      const { engine, limits, signal, onProgress } = options;
      const file = await seekable(source, resolveLimits(limits), { signal });
      const gzip = output.endsWith(".gz") || (inPlace && file !== source);
      return use({ ...file, model: await decode(file, { engine, limits, signal, onProgress }) }, gzip);
    },
    options,
  );
}

/** The bytes of `pieces`. A range of the file is read a little at a time. */
export function* chunksOf(file: FileSource, pieces: Piece[]): Generator<Uint8Array> {
  for (const piece of pieces) {
    if (!("start" in piece)) yield piece;
    else {
      for (let at = piece.start; at < piece.end; at += COPY_BYTES)
        yield file.read(at, Math.min(COPY_BYTES, piece.end - at));
    }
  }
}

async function* gzipped(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const [{ Readable, pipeline }, { createGzip }] = await Promise.all([import("node:stream"), import("node:zlib")]);
  yield* pipeline(Readable.from(chunks), createGzip(), () => {});
}

/** Carries out a plan. `before` is renamed into place ahead of the output. */
function rewrite<Plan extends { pieces: Piece[]; before?: Output[] }>(
  input: string,
  output: string,
  options: WriteFileOptions,
  plan: (file: OpenFile) => Plan | Promise<Plan>,
): Promise<Plan> {
  return withFile(input, output, options, async (file, gzip) => {
    const planned = await plan(file);
    const chunks = chunksOf(file, planned.pieces);
    await writeAtomically([...(planned.before ?? []), { path: output, chunks: gzip ? gzipped(chunks) : chunks }], {
      madeFrom: input,
      signal: options.signal,
    });
    return planned;
  });
}

/** `annotate`, on files. Here and below, `output` may be `input`, and weights are copied a piece at a time. */
export async function annotateFile(
  input: string,
  output: string,
  names: Names,
  options: WriteFileOptions = {},
): Promise<void> {
  expectNoSidecarAt(output);
  await rewrite(input, output, options, (file) => ({ pieces: planAnnotate(file, names, options) }));
}

/** `addUnits`, on files. */
export async function addUnitsToFile(
  input: string,
  output: string,
  units: NewUnit[],
  options: WriteFileOptions = {},
): Promise<void> {
  expectNoSidecarAt(output);
  await rewrite(input, output, options, (file) => ({ pieces: planAddUnits(file, units, options) }));
}

/** Gives the names of the files that were embedded. */
export async function embedSourcesInFile(
  input: string,
  output: string,
  read: SourceReader,
  options: WriteFileOptions = {},
): Promise<string[]> {
  expectNoSidecarAt(output);
  return (await rewrite(input, output, options, (file) => planEmbed(file, read, options))).embedded;
}

/** `strip`, on files. */
export async function stripFile(
  input: string,
  output: string,
  options: WriteFileOptions & {
    /** The path at which to keep what is removed. If this file's sidecar is there, it is added to. */
    sidecar?: string;
    /** Replace a file at `sidecar` that is not this file's sidecar, or a sidecar at `output`. */
    force?: boolean;
    /** The folder of a symbol store to add the stripped modules to, with what is removed. */
    store?: string;
    /** What the store lists it as; by default, the output's name. */
    name?: string;
  } = {},
): Promise<{
  /** How much smaller the modules are. */
  removedBytes: number;
}> {
  const { sidecar: path, force = false, signal } = options;
  signal?.throwIfAborted();
  if (path !== undefined) {
    expectApart([path], [input]);
    expectApart([output, path], []);
  }
  if (!force) expectNoSidecarAt(output, true);
  const sidecar = path === undefined ? undefined : new SidecarFile(path, force);
  const { removedBytes } = await rewrite(input, output, options, async (file) => {
    const plan = planStrip(file, options, sidecar?.entries);
    const before = sidecar && [await sidecar.update(plan, output, options)];
    if (options.store !== undefined) {
      const writer = new StoreWriter(options.store, { isDurable: true });
      addStripped(writer, file, plan, options.name ?? basename(output === "-" ? input : output), statsOf(input));
      writer.commit();
    }
    return { ...plan, before };
  });
  return { removedBytes };
}

const noDebugInfo = (what: string): SpirvError =>
  new SpirvError("not-in-store", `the store has ${what}, but no debug info for it`);

/** `unstrip`, on files. The debug info is a `sidecar`'s path, or is found in a `store`; then `input` may be a key. */
export async function unstripFile(
  input: string,
  output: string,
  options: WriteFileOptions &
    Pick<DecodeOptions, "store"> & {
      /** The path of a sidecar or twin. */
      sidecar?: string;
    },
): Promise<void> {
  expectNoSidecarAt(output);
  expectApart([output], [options.sidecar]);
  const stored = await storedAt(input, options);
  const given = options.sidecar === undefined ? undefined : await readDebugInfo(options.sidecar, options);
  if (stored) {
    if (!stored.sidecar && debugInfoAdvice(decodeSync(stored.module).modules[0], "spv")) throw noDebugInfo(input);
    const original = stored.sidecar ? originalOf(stored.module, 0, stored.sidecar, options) : stored.module;
    const chunks = output.endsWith(".gz") ? gzipped([original]) : [original];
    return writeAtomically([{ path: output, chunks }], { signal: options.signal });
  }
  const stores = withoutFinders(storesOf(options));
  await rewrite(input, output, options, async (file) => {
    const originals = new Map<number, Uint8Array>();
    for (const module of chosenModules(file.model, options.module)) {
      const { index, offset, byteLength, buildIdentifier } = module;
      const bytes = file.read(offset, byteLength);
      const sha256 = sha256Of(bytes);
      const debugInfo = given ?? (await debugInfoIn(stores, { sha256, buildIdentifier }, options.signal));
      if (debugInfo === null) throw notInStore(stores, `module ${index}, with the SHA-256 ${sha256},`);
      if (!debugInfo && debugInfoAdvice(module, "spv")) throw noDebugInfo(`module ${index}`);
      if (debugInfo) originals.set(index, originalOf(bytes, index, debugInfo, options));
    }
    return { pieces: planRestore(file, originals) };
  });
}
