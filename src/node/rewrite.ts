// Opens a file for a writer, and carries out its plan without holding the weights.
import { shownPath } from "../core/base/addresses.js";
import { SpirvError } from "../core/base/errors.js";
import { resolveLimits } from "../core/base/limits.js";
import type { HttpOptions } from "../core/io/http.js";
import type { OpenFile, Piece } from "../jobs/write/pieces.js";
import type { WriteOptions } from "../jobs/write/plans.js";
import { decode } from "../model/decode/decode.js";
import type { SyncOptions } from "../model/decode/options.js";
import { type Chunks, type Output, writeAtomically } from "./atomic-write.js";
import { type FileSource, withSource } from "./files.js";
import { isSameFile, modifiedAt } from "./same-file.js";
import { seekable } from "./seekable.js";

/** Options for the functions that write files. */
export type WriteFileOptions = WriteOptions &
  Omit<HttpOptions, "signal"> &
  Pick<SyncOptions, "engine" | "limits" | "signal" | "onProgress">;

const COPY_BYTES = 1 << 20;

export function withFile<T>(
  input: string,
  output: string,
  options: WriteFileOptions & Pick<SyncOptions, "keepConstants" | "locateWeights">,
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
          `${shownPath(input)} is a text file and the output is binary, so give the output another name`,
        );
      }
      const { engine, limits, signal, onProgress, keepConstants, locateWeights } = options;
      const file = await seekable(source, resolveLimits(limits), { signal });
      const gzip = output.endsWith(".gz") || (inPlace && file !== source);
      return use(
        {
          ...file,
          model: await decode(file, {
            engine,
            limits,
            signal,
            onProgress,
            keepConstants,
            locateWeights,
            modified: modifiedAt(input),
          }),
        },
        gzip,
      );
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

export async function* gzipped(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const [{ Readable, pipeline }, { createGzip }] = await Promise.all([import("node:stream"), import("node:zlib")]);
  yield* pipeline(Readable.from(chunks), createGzip(), () => {});
}

/** Carries out a plan. `before` is renamed into place ahead of the output. */
export function rewrite<Plan extends Pick<Output, "secrets"> & { pieces: Piece[]; before?: Output[] }>(
  input: string,
  output: string,
  options: WriteFileOptions,
  plan: (file: OpenFile) => Plan | Promise<Plan>,
): Promise<Plan> {
  return withFile(input, output, options, async (file, gzip) => {
    const planned = await plan(file);
    const chunks = chunksOf(file, planned.pieces);
    await writeAtomically(
      [...(planned.before ?? []), { path: output, chunks: gzip ? gzipped(chunks) : chunks, secrets: planned.secrets }],
      {
        madeFrom: input,
        inOrder: !!planned.before,
        signal: options.signal,
      },
    );
    return planned;
  });
}
