// An object is a module and its debug info. Their source texts are cut out, so that a store keeps each only once.
import { bytesOf, concat, decodeUtf8, HEADER_WORDS, SPIRV_MAGIC, stringBytes } from "../../core/base/bytes.js";
import { isSidecar } from "../../core/containers/mix-ups.js";
import { Op } from "../../core/grammar/op.generated.js";
import { SourceWord } from "../../core/grammar/sets.js";
import { eachRun } from "../sidecar/removed-runs.js";
import { runsOfBare } from "../sidecar/sidecar.js";
import { asEntry, type StoreEntry } from "./entry.js";
import { isHash, jsonBytes, parsed, sha256Of } from "./format.js";

/** What an entry holds. */
export interface StoredModule {
  /** The module as it was shipped. */
  module: Uint8Array;
  /** Its sidecar or twin, for the option `sidecar`; undefined if it has neither. */
  sidecar: Uint8Array | undefined;
}

export interface StoredObject {
  entry: StoreEntry;
  /** In order: the byte of `rest` where a text goes back in, and its hash. */
  cuts: [at: number, text: string][];
  rest: Uint8Array;
}

const LF = 10;
/** A shorter text costs less to repeat than to fetch. */
const SHORTEST_TEXT = 256;
const LONGEST_PREAMBLE = 16384;
const TEXT_WORDS: Readonly<Record<number, number>> = {
  [Op.Source]: SourceWord.Text,
  [Op.SourceContinued]: 1,
  [Op.String]: 2,
};

/** For SPIR-V 1.0, glslang writes each variant's flags ahead of the text that the variants share. */
function withoutPreamble(text: Uint8Array): Uint8Array {
  if (text[3] !== "O".charCodeAt(0)) return text;
  const start = decodeUtf8(text.subarray(0, LONGEST_PREAMBLE));
  const [preamble] = /^(?:\/\/ OpModuleProcessed .*\n)+(?:#line 1\n)?/.exec(start) ?? [""];
  return text.subarray(Math.min(new TextEncoder().encode(preamble).length, text.length));
}

/** Views of the strings of several lines that a module, or a sidecar with one entry, holds. */
function textsIn(words: Uint32Array): Uint8Array[] {
  const texts: Uint8Array[] = [];
  const walk = (code: Uint32Array, from: number, to: number): void => {
    for (let at = from, end = from; at < to; at = end) {
      end = Math.min(at + (code[at] >>> 16 || 1), to);
      const word = 4 * (end - at) > SHORTEST_TEXT && TEXT_WORDS[code[at] & 0xffff];
      const text = word && withoutPreamble(stringBytes(code, at + word, end));
      if (text && text.length >= SHORTEST_TEXT && text.includes(LF)) texts.push(text);
    }
  };
  if (words[0] === SPIRV_MAGIC) walk(words, HEADER_WORDS, words.length);
  else if (isSidecar(bytesOf(words))) {
    const runs = runsOfBare(words);
    eachRun(runs, (_, from, to) => walk(runs.words, from, to));
  }
  return texts;
}

/** `whole` is the module and then its debug info. Gives the object's bytes, and its texts by their hashes. */
export function splitObject(
  entry: StoreEntry,
  whole: Uint8Array<ArrayBuffer>,
): { object: Uint8Array; texts: Map<string, Uint8Array> } {
  const words = new Uint32Array(whole.buffer, 0, whole.length >> 2);
  const parts = [words.subarray(0, entry.moduleBytes / 4), words.subarray(entry.moduleBytes / 4)];
  const texts = new Map<string, Uint8Array>();
  const cuts: StoredObject["cuts"] = [];
  const rest: Uint8Array[] = [];
  let [copied, kept] = [0, 0];
  for (const text of parts.flatMap(textsIn)) {
    const hash = sha256Of(text);
    texts.set(hash, text);
    rest.push(whole.subarray(copied, text.byteOffset));
    kept += text.byteOffset - copied;
    cuts.push([kept, hash]);
    copied = text.byteOffset + text.length;
  }
  // Names, aliases and builds differ from job to job, so they are left to the pages.
  const { id, hashes, debugId, buildIdentifier, sources, moduleBytes, debugBytes } = entry;
  const header = jsonBytes({ id, hashes, debugId, buildIdentifier, sources, moduleBytes, debugBytes, cuts });
  return { object: concat([header, ...rest, whole.subarray(copied)]), texts };
}

/** `bytes` have been unpacked. Undefined if they are damaged. */
export function parseObject(bytes: Uint8Array, path: string): StoredObject | undefined {
  const end = bytes.indexOf(LF) + 1;
  const header = parsed(bytes.subarray(0, end));
  const [entry, { cuts }] = [asEntry(header), Object(header)];
  const isSound = Array.isArray(cuts) && cuts.every((cut) => Number.isSafeInteger(cut?.[0]) && isHash(cut[1]));
  return entry && isSound && path.endsWith(entry.id) ? { entry, cuts, rest: bytes.subarray(end) } : undefined;
}

/** Undefined unless the bytes have the entry's length and hash. */
export function checkedModule(entry: StoreEntry, pieces: Uint8Array[]): StoredModule | undefined {
  const { id, moduleBytes, debugBytes } = entry;
  if (pieces.reduce((total, { length }) => total + length, 0) !== moduleBytes + debugBytes) return undefined;
  const whole = concat(pieces);
  if (sha256Of(whole) !== id) return undefined;
  return { module: whole.subarray(0, moduleBytes), sidecar: debugBytes > 0 ? whole.subarray(moduleBytes) : undefined };
}

/** `texts` has one for each cut. */
export function joinObject({ entry, cuts, rest }: StoredObject, texts: Uint8Array[]): StoredModule | undefined {
  const pieces = cuts.flatMap(([at], number) => [rest.subarray(cuts[number - 1]?.[0] ?? 0, at), texts[number]]);
  return checkedModule(entry, [...pieces, rest.subarray(cuts.at(-1)?.[0] ?? 0)]);
}
