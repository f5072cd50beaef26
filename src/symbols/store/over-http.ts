import { concat } from "../../base/bytes.js";
import { SpirvError } from "../../base/errors.js";
import { shownUrl } from "../../base/shown-url.js";
import { type HttpOptions, request } from "../../io/http.js";
import { MARKER } from "./format.js";
import { SymbolStore } from "./store.js";

const STALL_MS = 30_000;
const NOT_FOUND = [404, 410];
/** An object store that may not be listed answers "forbidden" for what it does not have. */
const NOT_FOUND_OR_HIDDEN = [...NOT_FOUND, 403];

/** A store on any static web server. In a browser, the address may be relative to the page. `timeout` is 30 s by default. */
export function openStore(address: string | URL, options: HttpOptions = {}): SymbolStore {
  const page = globalThis.location?.href;
  if (!URL.canParse(address, page))
    throw new SpirvError("bad-store", `${address} is not an address: for a folder, use decodeFile or openStoreAt`);
  const base = new URL(address, page);
  const location = shownUrl(base);
  return new SymbolStore({
    location,
    async read(path, mostBytes, signal = options.signal) {
      const url = new URL(base);
      url.pathname = `${base.pathname.replace(/\/$/, "")}/${path}`;
      const expected = path === MARKER ? NOT_FOUND : NOT_FOUND_OR_HIDDEN;
      const settings = { ...options, timeout: options.timeout ?? STALL_MS, signal };
      const reply = await request(url, settings, { expected, redirect: "manual" });
      const chunks: Uint8Array[] = [];
      let length = 0;
      // The body of a refusal is read too, so that the connection can be used again.
      for await (const chunk of reply.body) {
        chunks.push(chunk);
        length += chunk.length;
        if (length > mostBytes) break;
      }
      return expected.includes(reply.status) ? null : concat(chunks);
    },
  });
}
