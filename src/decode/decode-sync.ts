import { asBytes } from "../base/bytes.js";
import type { FileSummary } from "../containers/file.js";
import { gunzipSync } from "../io/gzip.js";
import { type Bytes, notASource } from "../io/input.js";
import { Model } from "../model/model.js";
import { createModuleHasher } from "../symbols/hash.js";
import type { SyncOptions } from "./options.js";
import { sidecarRestorer } from "./restorer.js";
import { Session } from "./session.js";

function expectBytes(value: Bytes): Uint8Array {
  const bytes = asBytes(value);
  if (!bytes) throw notASource("bytes; for other sources, use decode");
  return bytes;
}

function run(session: Session, bytes: Uint8Array, options: SyncOptions, allowGzip: boolean): FileSummary {
  const { parser } = session.start(bytes.length, bytes, allowGzip);
  // All the bytes are at hand, so the parser only ever pauses.
  for (let step = parser.next(); ; step = parser.next()) {
    if (!step.done) continue;
    if (step.value !== "gzip") return step.value;
    const unpacked = gunzipSync(bytes, session.limits, !!options.partial);
    const summary = run(session, unpacked.bytes, options, false);
    return { ...summary, partial: summary.partial || unpacked.cut };
  }
}

/** Decodes a `.spv`, `.vgf` or `.pte` that is already in memory. */
export function decodeSync(source: Bytes, options: SyncOptions = {}): Model {
  options.signal?.throwIfAborted();
  const bytes = expectBytes(source);
  const session = new Session(options);
  if (options.sidecar) {
    session.expectSidecar(createModuleHasher);
    session.useSidecar(sidecarRestorer(expectBytes(options.sidecar)));
  }
  const { container, partial } = run(session, bytes, options, true);
  options.onProgress?.({ bytesRead: bytes.length, totalBytes: bytes.length });
  return new Model({ container, partial, engine: session.engine.name, vgfs: session.vgfs }, session.takeModules());
}
