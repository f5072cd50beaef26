import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { shownPath } from "../base/addresses.js";
import { messageOf, SpirvError } from "../base/errors.js";
import { formatOf } from "../containers/formats.js";
import { isSidecar } from "../containers/mix-ups.js";
import { decode } from "../decode/decode.js";
import type { DecodeOptions } from "../decode/options.js";
import { withHeadersTied } from "../decode/options.js";
import type { HttpOptions } from "../io/http.js";
import type { Model } from "../model/model.js";
import { modifiedAt } from "./same-file.js";

/** Options for `decodeFile`. */
export interface FileOptions extends Omit<DecodeOptions, "sidecar"> {
  /** A path, an address, or any source. */
  sidecar?: string | DecodeOptions["sidecar"];
  /** Told the path of each file of a store's folder that debug info is read from. */
  onStoreFile?: (path: string) => void;
}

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
function throughOneBuffer(source: OpenSource): OpenSource {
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

const ADDRESS = /^https?:\/\//i;

/** The URL that a path spells, if it is an HTTP(S) address. */
export function addressOf(path: string): URL | undefined {
  if (!ADDRESS.test(path)) return undefined;
  if (!URL.canParse(path)) throw new SpirvError("source-failed", `${shownPath(path)} is not a valid address`);
  return new URL(path);
}

/** For a command that shows where weights lie. Over HTTP, an old VGF would take a request for each. */
export function withWeightPlaces(path: string): FileOptions {
  return { locateWeights: !addressOf(path) };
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
    const reply = await (await import("../io/http.js")).request(url, http);
    return use(reply.body).finally(reply.cancel);
  }
  let descriptor: number | undefined;
  let source: OpenSource;
  try {
    try {
      descriptor = path === "-" ? undefined : openSync(path, "r");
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

/**
 * Decodes a file by path or HTTP(S) address, without reading its weights. It also reads pipes, "-", and modules kept as
 * C arrays or hex words. Here a `store` may be a folder, and with one, `path` may be a key.
 */
export async function decodeFile(path: string, given: FileOptions = {}): Promise<Model> {
  const options = withHeadersTied(given, path);
  const { sidecar } = options;
  if (typeof sidecar === "string")
    return withSource(
      sidecar,
      false,
      (source) => decodeFile(path, { ...options, sidecar: throughOneBuffer(source) }),
      options,
    );
  const stores = options.store ? await import("./store/open.js") : undefined;
  const settings = { modified: modifiedAt(path), ...options, sidecar, store: stores?.storesOf(options) };
  const stored = await stores?.storedAt(path, settings);
  if (stores && stored) {
    const debugInfo = sidecar ?? (await stores.agreedDebugInfo(stored, settings));
    return decode(stored.module, { ...settings, sidecar: debugInfo, store: undefined, hashes: true });
  }
  const url = addressOf(path);
  return url
    ? decode(url, settings)
    : withSource(path, options.partial, (source) => decode(throughOneBuffer(source), settings));
}
