// The sidecar's layout, which docs/sidecar.md describes. Files written by any release must keep opening.
import { bytesOf, concat, decodeUtf8, hasAscii, sameBytes, u32At } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";
import { HASH_BYTES, hashOf } from "./hash.js";

const MAGIC = "SPVDEBUG";
const VERSION = 1;
const HEADER_BYTES = 16;

/** Instructions that were taken out at one place. */
export interface RemovedRun {
  /** The word offset, in the stripped module, of the instruction that followed them. */
  before: number;
  words: Uint32Array;
}

export interface SidecarEntry {
  index: number;
  /** Of the stripped module. */
  hash: Uint8Array;
  runs: RemovedRun[];
}

export interface Sidecar {
  entries: SidecarEntry[];
  /** The stripped files that it was written with, as paths from its own folder. */
  owners: string[];
}

export function serializeSidecar({ entries, owners }: Sidecar): Uint8Array<ArrayBuffer> {
  const words = (...values: number[]): Uint8Array => bytesOf(Uint32Array.from(values));
  const pieces = [new TextEncoder().encode(MAGIC), words(VERSION, entries.length)];
  for (const { index, hash, runs } of entries) {
    pieces.push(words(index, runs.length), hash);
    for (const run of runs) pieces.push(words(run.before, run.words.length), bytesOf(run.words));
  }
  const paths = new TextEncoder().encode(owners.map((path) => `${path}\0`).join(""));
  const body = concat([...pieces, paths, new Uint8Array(-paths.length & 3)]);
  return concat([body, hashOf(body)]);
}

const bad = (fault: string, offset: number): SpirvError =>
  new SpirvError("bad-sidecar", `the sidecar ${fault}`, offset);

export function isSidecar(start: Uint8Array): boolean {
  return hasAscii(start, 0, MAGIC);
}

/** Refuses another kind of file, or another version, as soon as enough of it has arrived to tell. */
export function checkSidecarStart(start: Uint8Array): void {
  if (!hasAscii(start, 0, MAGIC.slice(0, start.length))) throw bad(`does not start with "${MAGIC}"`, 0);
  if (start.length >= HEADER_BYTES && u32At(start, 8) !== VERSION)
    throw bad(`has version ${u32At(start, 8)}, and this release reads version ${VERSION}`, 8);
}

export function parseSidecar(bytes: Uint8Array): Sidecar {
  checkSidecarStart(bytes);
  const end = bytes.length - HASH_BYTES;
  if (end < HEADER_BYTES) throw bad("is cut short", bytes.length);
  const body = new Uint8Array(bytes.subarray(0, end));
  if (end % 4 !== 0 || !sameBytes(hashOf(body), bytes.subarray(end)))
    throw bad("is damaged or cut short: its checksum is wrong", end);

  const words = new Uint32Array(body.buffer);
  let at = HEADER_BYTES / 4;
  const take = (count: number): Uint32Array => {
    if (count > words.length - at) throw bad("lists more than it holds", 4 * at);
    at += count;
    return words.subarray(at - count, at);
  };
  const entries: SidecarEntry[] = [];
  while (entries.length < words[3]) {
    const [index, runCount] = take(2);
    const entry: SidecarEntry = { index, hash: bytesOf(take(HASH_BYTES / 4)), runs: [] };
    while (entry.runs.length < runCount) {
      const [before, length] = take(2);
      entry.runs.push({ before, words: take(length) });
    }
    entries.push(entry);
  }
  return { entries, owners: decodeUtf8(body.subarray(4 * at)).match(/[^\0]+/g) ?? [] };
}
