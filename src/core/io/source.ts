import { shownPath } from "../base/addresses.js";
import { isSpirvError, messageOf, SpirvError } from "../base/errors.js";
import { type Input, notASource, type OpenedSource, openInput } from "./input.js";
import type { Pacer } from "./pacing.js";

/** Anything that a file's bytes can come from. A string is an address, which in a page may be relative. */
export type Source = OpenedSource | URL | string | PromiseLike<OpenedSource>;

function urlIn(source: unknown): URL | undefined {
  if (typeof source !== "string")
    return typeof source === "object" && source !== null && "href" in source ? (source as URL) : undefined;
  const page = globalThis.location?.href;
  const url = URL.canParse(source, page) ? new URL(source, page) : undefined;
  // A Windows drive would pass for a scheme.
  if (url && url.protocol.length > "c:".length) return url;
  throw notASource(`an address, and "${shownPath(source)}" is none; for a path, use decodeFile or a file: URL`);
}

/** Node's `fetch` cannot read these. A `FileHandle` would end the process if a caller let go of a half-read generator. */
async function openFileUrl(url: URL): Promise<Input> {
  const fs = process.getBuiltinModule("fs");
  const { size } = fs.statSync(url);
  const descriptor = fs.openSync(url, "r");
  const read = (offset: number, length: number): Uint8Array => {
    const bytes = new Uint8Array(length);
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, offset));
  };
  return { ...openInput({ size, read }), close: () => fs.closeSync(descriptor) };
}

/** `openUrl` says how an address on a server is read. */
export async function openSource(source: Source, pacer: Pacer, openUrl: (url: URL) => Promise<Input>): Promise<Input> {
  const url = urlIn(source);
  try {
    if (url) return await (url.protocol === "file:" && globalThis.process?.versions?.node ? openFileUrl : openUrl)(url);
    const isPromised = typeof (source as PromiseLike<unknown> | null)?.then === "function";
    return openInput((isPromised ? await pacer.abortable(Promise.resolve(source)) : source) as OpenedSource);
  } catch (cause) {
    pacer.signal?.throwIfAborted();
    if (isSpirvError(cause)) throw cause;
    const fault = url ? `cannot read ${shownPath(url.href)}` : "the source failed";
    throw new SpirvError("source-failed", `${fault}: ${messageOf(cause)}`, undefined, { cause });
  }
}
