import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { shownPath } from "../core/base/addresses.js";
import { messageOf, SpirvError } from "../core/base/errors.js";
import { formatOf } from "../core/containers/formats.js";
import { isSidecar } from "../core/containers/mix-ups.js";
import type { HttpOptions } from "../core/io/http.js";

/** A regular file. Reads are synchronous: each is small, and far cheaper than a trip through the thread pool. */
export interface FileSource {
  size: number;
  /** It may put the bytes in `room`, which must be long enough. */
  read(offset: number, length: number, room?: Uint8Array): Uint8Array;
}

export type OpenSource = FileSource | Uint8Array | AsyncIterable<Uint8Array>;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  EEXIST: "a file is in the way",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EROFS: "the file system is read-only",
};

export function fileError(verb: "read" | "write", path: string, cause: unknown): SpirvError {
  if (cause instanceof SpirvError) return cause;
  const reason = REASONS[(cause as { code?: string }).code ?? ""] ?? messageOf(cause);
  return new SpirvError(
    verb === "read" ? "source-failed" : "cannot-write",
    `cannot ${verb} ${shownPath(path)}: ${reason}`,
    undefined,
    { cause },
  );
}

function fileSource(descriptor: number, size: number): FileSource {
  return {
    size,
    read(offset, length, room) {
      const wanted = Math.max(Math.min(length, size - offset), 0);
      const bytes = room?.subarray(0, wanted) ?? new Uint8Array(wanted);
      for (let filled = 0; filled < bytes.length; ) {
        const count = readSync(descriptor, bytes, filled, Math.min(bytes.length - filled, 2 ** 30), offset + filled);
        if (count === 0) throw new SpirvError("truncated", "the file shrank while it was being read", offset + filled);
        filled += count;
      }
      return bytes;
    },
  };
}

/** A decode keeps nothing that it is handed, so one buffer serves for all its reads, and leaves none to collect. */
export function throughOneBuffer(source: OpenSource): OpenSource {
  if (!("read" in source)) return source;
  let room = new Uint8Array(0);
  return {
    size: source.size,
    read(offset, length) {
      if (length > room.length) room = new Uint8Array(length);
      return source.read(offset, length, room);
    },
  };
}

/** A `file:` address as a path. Any other address is left as it is. */
export const localPath = (location: string): string =>
  /^file:\/\//i.test(location) ? fileURLToPath(location) : location;

const ADDRESS = /^https?:\/\//i;

/** The URL that a path spells, if it is an HTTP(S) address. */
export function addressOf(path: string): URL | undefined {
  if (!ADDRESS.test(path)) return undefined;
  if (!URL.canParse(path)) throw new SpirvError("source-failed", `${shownPath(path)} is not a valid address`);
  return new URL(path);
}

/** Opens a file, a pipe, an address as one stream or, for "-", standard input, for the length of `use`. Hex text is given as its bytes. */
export async function withSource<T>(
  path: string,
  partial: boolean | undefined,
  use: (source: OpenSource) => Promise<T>,
  http: HttpOptions = {},
): Promise<T> {
  const url = addressOf(path);
  if (url) {
    const reply = await (await import("../core/io/http.js")).request(url, http);
    return use(reply.body).finally(reply.cancel);
  }
  let descriptor: number | undefined;
  let source: OpenSource;
  try {
    try {
      descriptor = path === "-" ? undefined : openSync(localPath(path), "r");
      const stats = descriptor === undefined ? null : fstatSync(descriptor);
      if (stats?.isDirectory()) throw Object.assign(new Error(), { code: "EISDIR" });
      if (descriptor !== undefined && stats?.isFile()) {
        const file = fileSource(descriptor, stats.size);
        const start = file.read(0, 8);
        const isBinary = formatOf(start) || isSidecar(start);
        source = (!isBinary && (await import("./hex-text.js")).unhexedFile(file, partial)) || file;
      } else {
        const { unhexed } = await import("./hex-text.js");
        source = unhexed(descriptor === undefined ? process.stdin : createReadStream("", { fd: descriptor }), partial);
        descriptor = undefined;
      }
    } catch (cause) {
      throw fileError("read", path, cause);
    }
    return await use(source);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
