import { asBytes } from "../../core/base/bytes.js";
import { scanWhole } from "../../core/driver/scan-whole.js";
import { type Bytes, notASource } from "../../core/io/input.js";
import { Model } from "../model.js";
import type { SyncOptions } from "./options.js";
import { restorerOf } from "./restorer.js";
import { moduleOf, sessionFor } from "./sessions.js";

function expectBytes(value: Bytes): Uint8Array {
  const bytes = asBytes(value);
  if (!bytes) throw notASource("bytes; for other sources, use decode");
  return bytes;
}

/**
 * Decodes a `.spv`, `.vgf` or `.pte` that is already in memory, with no wait. The model borrows the bytes, unless `copy` is on.
 * @example
 * const [module] = decodeSync(readFileSync("blur.spv")).modules;
 * @group Start here
 */
export function decodeSync(source: Bytes, options: SyncOptions = {}): Model {
  options.signal?.throwIfAborted();
  const bytes = expectBytes(source);
  const session = sessionFor(options);
  const restore = options.sidecar && restorerOf(expectBytes(options.sidecar), options);
  const modules = scanWhole(session, bytes).map((found) => {
    if (restore) found.data = restore(found, session.engine, session.budget);
    return moduleOf(found, session, options);
  });
  options.onProgress?.({ bytesRead: bytes.length, totalBytes: bytes.length });
  return new Model(session.summary, modules);
}
