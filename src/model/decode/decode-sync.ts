import { asBytes } from "../../core/base/bytes.js";
import { type Bytes, notASource } from "../../core/io/input.js";
import { createFullHasher } from "../../symbols/sidecar/module-hashes.js";
import { Model } from "../model.js";
import type { SyncOptions } from "./options.js";
import { restorerOf } from "./restorer.js";
import { scanWhole } from "./scan-whole.js";
import { Session } from "./session.js";

function expectBytes(value: Bytes): Uint8Array {
  const bytes = asBytes(value);
  if (!bytes) throw notASource("bytes; for other sources, use decode");
  return bytes;
}

/** Decodes a `.spv`, `.vgf` or `.pte` that is already in memory. */
export function decodeSync(source: Bytes, options: SyncOptions = {}): Model {
  options.signal?.throwIfAborted();
  const bytes = expectBytes(source);
  const session = new Session(options);
  if (options.hashes) session.createHasher = createFullHasher;
  if (options.sidecar) {
    session.expectSidecar();
    session.useSidecar(restorerOf(expectBytes(options.sidecar), options));
  }
  const summary = scanWhole(session, bytes, !!options.partial);
  options.onProgress?.({ bytesRead: bytes.length, totalBytes: bytes.length });
  return new Model({ ...summary, engine: session.engine.name, vgfs: session.vgfs }, session.takeModules());
}
