// A debug id is one OpSourceExtension that says which debug info a stripped module was made from. Its first half is a
// hash of all that `strip` wrote. Its second is the start of the original's SHA-256, by which a twin is known.

import { bytesToHex } from "@noble/hashes/utils.js";
import { concat, decodeUtf8, HEADER_WORDS, stringBytes } from "../../core/base/bytes.js";
import type { IndexedCode } from "../../core/code/indexed-code.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND } from "../../core/grammar/sets.js";
import { Debug } from "../../core/grammar/tags.js";
import { hashOf } from "./hash.js";

const PREFIX = "debug-id:";
const HALF_BYTES = 8;
const ID_TEXT = /^debug-id:([\da-f]{32})$/;

/** Stands in a module while its id is being worked out. */
export const BLANK_ID = "0".repeat(4 * HALF_BYTES);

export const debugIdText = (id: string): Uint8Array => new TextEncoder().encode(PREFIX + id);

const half = (hash: Uint8Array): string => bytesToHex(hash.subarray(0, HALF_BYTES));

/** `written` is the stripped module with a blank id, and anything else that its sidecar's entry holds. */
export function newDebugId(original: Uint8Array, written: Uint8Array[]): string {
  const originalHash = hashOf(original);
  return half(hashOf(concat([originalHash, ...written]))) + half(originalHash);
}

export const wasMadeFrom = (id: string, originalHash: Uint8Array): boolean => id.endsWith(half(originalHash));

function idIn(instruction: Uint32Array): string | null {
  if ((instruction[0] & 0xffff) !== Op.SourceExtension) return null;
  return ID_TEXT.exec(decodeUtf8(stringBytes(instruction, 1, instruction.length).slice()))?.[1] ?? null;
}

/** The rows that hold a debug id. Strip leaves at most one. */
export function debugIdRows(code: Pick<InstructionTable, "rowsWith" | "words"> & Partial<InstructionTable>): number[] {
  return code.rowsWith(Op.SourceExtension).filter((row) => !code.isRestored?.(row) && idIn(code.words(row)) !== null);
}

export function debugIdOf(code: IndexedCode): string | null {
  const ofShipped = code.data.stripped?.debugId;
  return ofShipped === undefined ? idIn(code.words(debugIdRows(code)[0] ?? -1)) : ofShipped;
}

/** Where the instruction with the id lies among a module's words; an empty range if there is none. */
export function debugIdSpan(words: Uint32Array): [from: number, to: number] {
  for (let at: number = HEADER_WORDS; at < words.length && (words[at] & 0xffff) !== Op.Function; ) {
    const end = at + (words[at] >>> 16 || 1);
    if ((words[at] & 0xffff) === Op.SourceExtension && idIn(words.subarray(at, end)) !== null) return [at, end];
    at = end;
  }
  return [0, 0];
}

/** The compiler's own id, from DebugBuildIdentifier. The LLVM translator writes "0" where it has none. */
export function buildIdentifierOf(code: IndexedCode): string | null {
  const row = code.has(Debug.BuildIdentifier) ? code.tags.indexOf(Debug.BuildIdentifier) : -1;
  const identifier = row < 0 ? null : code.string(code.word(row, FIRST_OPERAND));
  return identifier === null || /^0*$/.test(identifier) ? null : identifier;
}
