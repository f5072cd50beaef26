import { asBytes, concat } from "../../core/base/bytes.js";
import { resolveLimits } from "../../core/base/limits.js";
import { gunzipSync } from "../../core/io/gunzip-sync.js";
import { isGzip } from "../../core/io/gzip.js";
import { inMemory } from "../../core/io/in-memory.js";
import { type Bytes, notASource } from "../../core/io/input.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { SyncOptions } from "../../model/decode/options.js";
import type { Model } from "../../model/model.js";

/** A decoded file whose bytes can be read again. */
export interface OpenFile {
  model: Model;
  size: number;
  read(offset: number, length: number): Uint8Array;
}

/** Part of an output file: new bytes, or a range of the input, which a writer can stream. */
export type Piece = Uint8Array | { start: number; end: number };

export function joinPieces(file: OpenFile, pieces: Piece[]): Uint8Array<ArrayBuffer> {
  return concat(pieces.map((piece) => ("start" in piece ? file.read(piece.start, piece.end - piece.start) : piece)));
}

export function openBytes(
  source: Bytes,
  options: Pick<SyncOptions, "engine" | "limits" | "keepConstants" | "locateWeights"> = {},
): OpenFile {
  const given = asBytes(source);
  if (!given) throw notASource("a Uint8Array, Uint32Array or ArrayBuffer");
  const bytes = isGzip(given) ? gunzipSync(given, resolveLimits(options.limits), false).bytes : given;
  const { engine, limits, keepConstants, locateWeights } = options;
  return {
    model: decodeSync(bytes, { engine, limits, keepConstants, locateWeights }),
    ...inMemory(bytes),
  };
}
