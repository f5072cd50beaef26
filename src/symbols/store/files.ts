// Reads a store's files, wherever they are, and says which one is damaged.

import { NO_BYTES } from "../../core/base/collections.js";
import { isSpirvError } from "../../core/base/errors.js";
import { DEFAULT_LIMITS } from "../../core/base/limits.js";
import { gunzipAll } from "../../core/io/gunzip-all.js";
import { gunzipSync } from "../../core/io/gunzip-sync.js";
import { isGzip } from "../../core/io/gzip.js";
import { damaged, LONGEST_LIST } from "./format.js";

/** Where a store's files are. */
export interface StoreFiles {
  /** What messages call the store. */
  location: string;
  /** The file at a path such as `keys/0/0d9b1258a3c07e61`; null if there is none. It may stop reading after `mostBytes`. */
  read(path: string, mostBytes: number, signal?: AbortSignal): Promise<Uint8Array | null>;
  /** The names in a folder such as `keys/0`; none if it is not there. Without this, the store's indexes are used. */
  list?(folder: string, signal?: AbortSignal): Promise<string[]>;
  /** Told when an answer rests on an index, which may be out of date. */
  onWarning?(message: string): void;
}

/** Gives undefined for a damaged file. */
export type Parser<T> = (bytes: Uint8Array, path: string) => T | undefined;

/** A small server keeps as few as five connections waiting. */
const REQUESTS_AT_ONCE = 4;

export const isPacked = (path: string): boolean => /^(objects|texts|pages)\/.\//.test(path);
export const longestAt = (path: string): number =>
  /^(objects|texts)\//.test(path) ? DEFAULT_LIMITS.retainedBytes : LONGEST_LIST;

/** No bytes for what is not gzip, which no parser takes. */
async function unpacked(bytes: Uint8Array, mostBytes: number): Promise<Uint8Array> {
  const limits = { ...DEFAULT_LIMITS, decompressedBytes: mostBytes };
  try {
    if (globalThis.process?.getBuiltinModule?.("zlib")) return gunzipSync(bytes, limits, false).bytes;
    return isGzip(bytes) ? await gunzipAll(bytes, limits) : NO_BYTES;
  } catch (error) {
    if (isSpirvError(error)) return NO_BYTES;
    throw error;
  }
}

/** Undefined if there is no such file. */
export async function readIfThere<T>(
  files: StoreFiles,
  path: string,
  parse: Parser<T>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  const bytes = await files.read(path, longestAt(path), signal);
  if (!bytes) return undefined;
  const value = parse(isPacked(path) ? await unpacked(bytes, longestAt(path)) : bytes, path);
  if (value !== undefined) return value;
  throw damaged(
    files.location,
    path,
    /^(objects|texts|pages)/.test(path) ? "does not have its hash" : "cannot be read",
  );
}

export const missing = ({ location }: StoreFiles, path: string): Error =>
  damaged(location, path, "is listed, but is not there");

export async function readListed<T>(
  files: StoreFiles,
  path: string,
  parse: Parser<T>,
  signal?: AbortSignal,
): Promise<T> {
  const value = await readIfThere(files, path, parse, signal);
  if (value === undefined) throw missing(files, path);
  return value;
}

/** As `map`, a few at a time. */
export async function mapInTurns<T, U>(items: T[], work: (item: T) => Promise<U>): Promise<U[]> {
  const results: U[] = [];
  for (let at = 0; at < items.length; at += REQUESTS_AT_ONCE)
    results.push(...(await Promise.all(items.slice(at, at + REQUESTS_AT_ONCE).map(work))));
  return results;
}
