// The sidecar's layout, which docs/sidecar.md describes. Files written by any release must keep opening.

import { bytesOf, concat, decodeUtf8, hasAscii, isShared, sameBytes, u32At } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { formatOf } from "../../core/containers/formats.js";
import { SIDECAR_MAGIC } from "../../core/containers/mix-ups.js";
import { isGzip } from "../../core/io/gzip.js";
import { HASH_BYTES, hashOf } from "./hash.js";
import type { RemovedRuns } from "./removed-runs.js";

/** Version 2 adds `artifactPaths`, and is written only where there are some. */
const NEWEST_VERSION = 2;
const HEADER_BYTES = 16;

export interface SidecarEntry {
  index: number;
  /** Of the stripped module. */
  hash: Uint8Array;
  runs: RemovedRuns;
  /** The build folders that were taken out of its `.pte`, each followed by a NUL. */
  artifactPaths: Uint8Array;
}

export interface Sidecar {
  entries: SidecarEntry[];
  /** The stripped files that it was written with, as paths from its own folder. */
  owners: string[];
}

export function serializeSidecar({ entries, owners }: Sidecar): Uint8Array<ArrayBuffer> {
  const words = (...values: number[]): Uint8Array => bytesOf(Uint32Array.from(values));
  const padded = (bytes: Uint8Array): Uint8Array[] => [bytes, new Uint8Array(-bytes.length & 3)];
  const version = entries.some(({ artifactPaths }) => artifactPaths.length > 0) ? 2 : 1;
  const pieces = [new TextEncoder().encode(SIDECAR_MAGIC), words(version, entries.length)];
  for (const { index, hash, runs, artifactPaths } of entries) {
    pieces.push(words(index, runs.count), hash, bytesOf(runs.words));
    if (version > 1) pieces.push(words(artifactPaths.length), ...padded(artifactPaths));
  }
  const paths = new TextEncoder().encode(owners.map((path) => `${path}\0`).join(""));
  const file = concat([...pieces, ...padded(paths), new Uint8Array(HASH_BYTES)]);
  file.set(hashOf(file.subarray(0, -HASH_BYTES)), file.length - HASH_BYTES);
  return file;
}

/** The sidecar of a module on its own. It is the same whatever file the module came from; none if nothing was removed. */
export function bareSidecar(entry: SidecarEntry): Uint8Array | undefined {
  return entry.runs.count === 0 ? undefined : serializeSidecar({ entries: [{ ...entry, index: 0 }], owners: [] });
}

/** The runs of a sidecar that is known to be sound, and to have one entry. They are followed by the rest of the file. */
export function runsOfBare(words: Uint32Array): RemovedRuns {
  const entry = words.subarray(HEADER_BYTES / 4);
  return { words: entry.subarray(2 + HASH_BYTES / 4), count: entry[1] };
}

export const sidecarVersion = (start: Uint8Array): number => u32At(start, 8);

const bad = (fault: string, offset: number): SpirvError =>
  new SpirvError("bad-sidecar", `the sidecar ${fault}`, offset);

/** Whether what was given as a sidecar is a module or a container, and so must be a twin. */
export function isTwin(start: Uint8Array): boolean {
  return isGzip(start) || !!formatOf(start);
}

/** Refuses another kind of file, or another version, as soon as enough of it has arrived to tell. */
export function checkSidecarStart(start: Uint8Array): void {
  if (!hasAscii(start, 0, SIDECAR_MAGIC.slice(0, start.length))) throw bad(`does not start with "${SIDECAR_MAGIC}"`, 0);
  const version = sidecarVersion(start);
  if (start.length >= HEADER_BYTES && (version < 1 || version > NEWEST_VERSION))
    throw bad(`has version ${version}, and this release reads versions 1 to ${NEWEST_VERSION}`, 8);
}

/** The same for what may be a sidecar or a twin. */
export function checkDebugInfoStart(start: Uint8Array): void {
  if (start.length >= SIDECAR_MAGIC.length && !isTwin(start)) checkSidecarStart(start);
}

export function parseSidecar(bytes: Uint8Array): Sidecar {
  checkSidecarStart(bytes);
  const end = bytes.length - HASH_BYTES;
  if (end < HEADER_BYTES) throw bad("is cut short", bytes.length);
  const body =
    bytes.byteOffset % 4 === 0 && !isShared(bytes) ? bytes.subarray(0, end) : new Uint8Array(bytes.subarray(0, end));
  if (end % 4 !== 0 || !sameBytes(hashOf(body), bytes.subarray(end)))
    throw bad("is damaged or cut short: its checksum is wrong", end);

  const words = new Uint32Array(body.buffer, body.byteOffset, end / 4);
  let at = HEADER_BYTES / 4;
  const skip = (count: number): number => {
    if (count > words.length - at) throw bad("lists more than it holds", 4 * at);
    at += count;
    return at - count;
  };
  const entries: SidecarEntry[] = [];
  while (entries.length < words[3]) {
    const [index, count] = words.subarray(skip(2), at);
    const hash = bytesOf(words.subarray(skip(HASH_BYTES / 4), at));
    const start = at;
    for (let run = 0; run < count; run++) skip(words[skip(2) + 1]);
    const runs = { words: words.subarray(start, at), count };
    const pathBytes = sidecarVersion(bytes) > 1 ? words[skip(1)] : 0;
    const artifactPaths = bytesOf(words.subarray(skip(Math.ceil(pathBytes / 4)), at)).subarray(0, pathBytes);
    entries.push({ index, hash, runs, artifactPaths });
  }
  return { entries, owners: decodeUtf8(body.subarray(4 * at)).match(/[^\0]+/g) ?? [] };
}
