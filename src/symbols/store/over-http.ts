import { hasScheme, shownPath, shownUrl } from "../../core/base/addresses.js";
import { concat, decodeUtf8 } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { type HttpOptions, request } from "../../core/io/http.js";
import { MARKER } from "./format.js";
import { SymbolStore } from "./symbol-store.js";

/** Options for opening a store. */
export interface StoreOptions extends HttpOptions {
  /** Told what may make an answer incomplete, such as which builds a server's index covered. */
  onWarning?: (message: string) => void;
}

const STALL_MS = 30_000;
const NOT_FOUND = [404, 410];
/** An object store that may not be listed answers "forbidden" for what it does not have. */
const NOT_FOUND_OR_HIDDEN = [...NOT_FOUND, 403];

/** Many servers send their site's front page for a file that they lack. No file of a store starts like one. */
const isWebPage = (bytes: Uint8Array): boolean => /^\s*</.test(decodeUtf8(bytes.subarray(0, 1024)));

/** A store on any static web server. In a browser, the address may be relative to the page. `timeout` is 30 s by default. */
export function openStore(address: string | URL, options: StoreOptions = {}): SymbolStore {
  const page = globalThis.location?.href;
  if (!URL.canParse(address, page)) {
    const advice = hasScheme(`${address}`) ? "" : ": for a folder, use decodeFile or openStoreAt";
    throw new SpirvError("bad-store", `${shownPath(`${address}`)} is not a valid address${advice}`);
  }
  const base = new URL(address, page);
  if (base.protocol === "file:")
    throw new SpirvError("bad-store", `${shownUrl(base)} is no server: for a folder, use decodeFile or openStoreAt`);
  return new SymbolStore({
    location: shownUrl(base),
    onWarning: options.onWarning,
    async read(path, mostBytes, signal = options.signal) {
      const url = new URL(base);
      url.pathname = `${base.pathname.replace(/\/$/, "")}/${path}`;
      const expected = path === MARKER ? NOT_FOUND : NOT_FOUND_OR_HIDDEN;
      const reply = await request(url, { ...options, timeout: options.timeout ?? STALL_MS, signal }, { expected });
      const chunks: Uint8Array[] = [];
      let length = 0;
      // The body of a refusal is read too, so that the connection can be used again.
      for await (const chunk of reply.body) {
        chunks.push(chunk);
        length += chunk.length;
        if (length > mostBytes) break;
      }
      const bytes = concat(chunks);
      return expected.includes(reply.status) || isWebPage(bytes) ? null : bytes;
    },
  });
}
