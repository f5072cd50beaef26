// What adding units and embedding sources share.

import { clip, SpirvError } from "../../core/base/errors.js";
import { SOURCE_LANGUAGES } from "../../core/grammar/core.generated.js";
import { parseNumbered } from "../../core/grammar/numbered.js";
import { SourceWord } from "../../core/grammar/sets.js";
import { encodeText, MOST_WORDS } from "../edit/encode.js";

/** It fits OpSource, which has the least room. */
const LONGEST_PIECE = 4 * (MOST_WORDS - SourceWord.Text) - 1;

/** The numbers of the shader records that the writers add. */
export const enum ShaderRecord {
  CompilationUnit = 1,
  Source = 35,
  SourceContinued = 102,
}

/** Cuts text between characters, since some readers decode each piece alone. */
export function textPieces(text: string | Uint8Array, file: string): Uint8Array[] {
  const bytes = encodeText(text, `the text of ${clip(file)}`);
  const pieces: Uint8Array[] = [];
  for (let start = 0; start < bytes.length || pieces.length === 0; ) {
    let end = Math.min(start + LONGEST_PIECE, bytes.length);
    for (let back = 0; back < 3 && bytes[end] >> 6 === 2; back++) end--;
    pieces.push(bytes.subarray(start, end));
    start = end;
  }
  return pieces;
}

export function languageNumber(name: string): number {
  const languages = [...parseNumbered(SOURCE_LANGUAGES)];
  const found = languages.find(([, each]) => each === name);
  if (found) return found[0];
  throw new SpirvError(
    "cannot-write",
    `"${name}" is not a source language: use ${languages.map(([, each]) => each).join(", ")}`,
  );
}
