import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { concat, sameBytes } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";
import { type Limits, limitExceeded, resolveLimits } from "../base/limits.js";
import { decode, type SyncOptions } from "../index.js";
import { gunzipSync, isGzip } from "../io/gzip.js";
import { chosenModules } from "../reports/choose-module.js";
import { parseSidecar } from "../symbols/sidecar.js";
import type { SourceReader } from "../write/embed.js";
import type { Names } from "../write/names.js";
import type { OpenFile, Piece } from "../write/pieces.js";
import { planAddUnits, planAnnotate, planEmbed, planStrip, type WriteOptions } from "../write/plans.js";
import type { NewUnit } from "../write/units.js";
import { type Chunks, type Output, writeAtomically } from "./atomic-write.js";
import { type FileSource, fileError, type OpenSource, withSource } from "./files.js";

/** Options for the functions that write files. */
export type WriteFileOptions = WriteOptions & Pick<SyncOptions, "engine" | "limits" | "signal" | "onProgress">;

const COPY_BYTES = 1 << 20;

export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => (existsSync(path) ? statSync(path, { bigint: true }) : undefined));
  return resolve(a) === resolve(b) || (!!first?.isFile() && first.ino === second?.ino && first.dev === second.dev);
}

/** A pipe or a gzipped file cannot be read twice or by range, so it is held in memory. */
export async function seekable(source: OpenSource, limits: Limits, partial = false): Promise<FileSource> {
  if ("read" in source && !isGzip(source.read(0, 2))) return source;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of "read" in source
    ? [source.read(0, source.size)]
    : source instanceof Uint8Array
      ? [source]
      : source) {
    size += chunk.length;
    if (size > limits.retainedBytes) throw limitExceeded(limits, "retainedBytes", size);
    chunks.push(chunk);
  }
  const stored = concat(chunks);
  const bytes = isGzip(stored) ? gunzipSync(stored, limits, partial).bytes : stored;
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

function withFile<T>(
  input: string,
  output: string,
  options: WriteFileOptions,
  use: (file: OpenFile, gzip: boolean) => Promise<T>,
): Promise<T> {
  return withSource(input, false, async (source) => {
    const inPlace = input !== "-" && isSameFile(input, output);
    if (inPlace && source instanceof Uint8Array) {
      throw new SpirvError(
        "cannot-write",
        `${input} is a text file and the output is binary, so give the output another name`,
      );
    }
    const { engine, limits, signal, onProgress } = options;
    const file = await seekable(source, resolveLimits(limits));
    const gzip = output.endsWith(".gz") || (inPlace && file !== source);
    return use({ ...file, model: await decode(file, { engine, limits, signal, onProgress }) }, gzip);
  });
}

/** The bytes of `pieces`. A range of the file is read a little at a time. */
export function* chunksOf(file: FileSource, pieces: Piece[], signal?: AbortSignal): Generator<Uint8Array> {
  for (const piece of pieces) {
    if (!("start" in piece)) yield piece;
    else {
      for (let at = piece.start; at < piece.end; at += COPY_BYTES) {
        signal?.throwIfAborted();
        yield file.read(at, Math.min(COPY_BYTES, piece.end - at));
      }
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
  plan: (file: OpenFile) => Plan,
): Promise<Plan> {
  return withFile(input, output, options, async (file, gzip) => {
    const planned = plan(file);
    const chunks = chunksOf(file, planned.pieces, options.signal);
    await writeAtomically([...(planned.before ?? []), { path: output, chunks: gzip ? gzipped(chunks) : chunks }]);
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
  await rewrite(input, output, options, (file) => ({ pieces: planAnnotate(file, names, options) }));
}

/** `addUnits`, on files. */
export async function addUnitsToFile(
  input: string,
  output: string,
  units: NewUnit[],
  options: WriteFileOptions = {},
): Promise<void> {
  await rewrite(input, output, options, (file) => ({ pieces: planAddUnits(file, units, options) }));
}

/** Gives the names of the files that were embedded. */
export async function embedSourcesInFile(
  input: string,
  output: string,
  read: SourceReader,
  options: WriteFileOptions = {},
): Promise<string[]> {
  return (await rewrite(input, output, options, (file) => planEmbed(file, read, options))).embedded;
}

function isForSameModules(path: string, sidecar: Uint8Array): boolean {
  try {
    const [old, fresh] = [new Uint8Array(readFileSync(path)), sidecar].map(parseSidecar);
    return old.length === fresh.length && old.every((entry, at) => sameBytes(entry.hash, fresh[at].hash));
  } catch {
    return false;
  }
}

/** `strip`, on files. */
export async function stripFile(
  input: string,
  output: string,
  options: WriteFileOptions & {
    /** The path at which to keep what is removed. */
    sidecar?: string;
  } = {},
): Promise<{
  /** How much smaller the modules are. */
  removedBytes: number;
}> {
  const path = options.sidecar;
  if (path !== undefined && (isSameFile(path, output) || isSameFile(path, input))) {
    throw new SpirvError("cannot-write", "the sidecar needs a name of its own, apart from the input and the output");
  }
  const { removedBytes } = await rewrite(input, output, options, (file) => {
    const plan = planStrip(file, options);
    if (path === undefined) return plan;
    const sidecar = plan.sidecar();
    // Stripping a file twice must not replace its debug info with nothing.
    return plan.removedBytes === 0 && isForSameModules(path, sidecar)
      ? plan
      : { ...plan, before: [{ path, chunks: [sidecar] }] };
  });
  return { removedBytes };
}

/** Writes each module to `folder` as `INDEX-NAME.spv`, and gives the paths. */
export function extractFile(
  input: string,
  folder: string,
  options: WriteFileOptions = {},
): Promise<
  {
    /** Its index. */
    module: number;
    /** Where it was written. */
    path: string;
  }[]
> {
  return withFile(input, folder, options, async (file) => {
    const modules = chosenModules(file.model, options.module);
    const outputs = modules.map(({ index, name, offset, byteLength }) => ({
      module: index,
      path: join(folder, `${index}-${(name || "module").replace(/[^\w-]/g, "_").slice(0, 80)}.spv`),
      chunks: chunksOf(file, [{ start: offset, end: offset + byteLength }], options.signal),
      replaceLink: true,
    }));
    try {
      mkdirSync(folder, { recursive: true });
    } catch (cause) {
      throw fileError("write", folder, cause);
    }
    await writeAtomically(outputs);
    return outputs.map(({ module, path }) => ({ module, path }));
  });
}
