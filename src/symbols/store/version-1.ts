// Reads the files of a store of version 1. They lie apart from those of version 2, so one folder can hold both.
import { decodeUtf8 } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { hasKey, type StoreEntry } from "./entry.js";
import { readIfThere, type StoreFiles } from "./files.js";
import { damaged, parseEntries, sha256Of } from "./format.js";
import { checkedModule, type StoredModule } from "./objects.js";

const KEY_DIGITS = 8;
const CHECKSUM_BYTES = 65;
const MOST_SLOTS = 1024;
const MOST_PAGES = 100_000;

export const oldObjectPath = (id: string): string => `objects/${id.slice(0, 2)}/${id}`;

/** A line of JSON, then a line with its SHA-256. */
export function parseOldList(bytes: Uint8Array): StoreEntry[] | undefined {
  const line = bytes.subarray(0, -CHECKSUM_BYTES);
  return decodeUtf8(bytes.subarray(-CHECKSUM_BYTES)) === `${sha256Of(line)}\n` ? parseEntries(line) : undefined;
}

/** The entries of the files that are numbered from 0 with no gaps, and how many files there are. */
async function numbered(files: StoreFiles, start: string, most: number, signal?: AbortSignal): Promise<StoreEntry[][]> {
  const lists: StoreEntry[][] = [];
  while (lists.length <= most) {
    const list = await readIfThere(files, `${start}${lists.length}`, parseOldList, signal);
    if (!list) return lists;
    lists.push(list);
  }
  throw new SpirvError("limit-exceeded", `the store ${files.location} has over ${most} files called ${start}N`);
}

export async function findOld(files: StoreFiles, key: string, signal?: AbortSignal): Promise<StoreEntry[]> {
  const start = `keys/${key.slice(0, 2)}/${key.slice(0, KEY_DIGITS)}.`;
  const slots = await numbered(files, start, MOST_SLOTS, signal);
  const stray = slots.findIndex(([entry]) => !entry || !hasKey(entry, key.slice(0, KEY_DIGITS)));
  if (stray >= 0) throw damaged(files.location, `${start}${stray}`, "is of another key");
  return slots.flat().filter((entry) => hasKey(entry, key));
}

export async function listOld(files: StoreFiles, signal?: AbortSignal): Promise<StoreEntry[]> {
  const pages = await numbered(files, "catalog/", MOST_PAGES, signal);
  if (await readIfThere(files, `catalog/${pages.length + 1}`, parseOldList, signal))
    throw damaged(files.location, `catalog/${pages.length}`, "is missing, and a later page is there");
  return pages.flat();
}

export function readOld(files: StoreFiles, entry: StoreEntry, signal?: AbortSignal): Promise<StoredModule | undefined> {
  return readIfThere(files, oldObjectPath(entry.id), (bytes) => checkedModule(entry, [bytes]), signal);
}
