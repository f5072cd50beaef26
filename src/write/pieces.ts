import { concat } from "../base/bytes.js";
import type { Model } from "../index.js";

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
