import type { FileSummary } from "../../core/containers/file.js";
import { gunzipSync } from "../../core/io/gunzip-sync.js";
import type { Session } from "./session.js";

/** Runs a session on a file that is all in memory. */
export function scanWhole(session: Session, bytes: Uint8Array, partial: boolean, allowGzip = true): FileSummary {
  const { parser } = session.start(bytes.length, bytes, allowGzip);
  // All the bytes are at hand, so the parser only ever pauses.
  for (let step = parser.next(); ; step = parser.next()) {
    if (!step.done) continue;
    if (step.value !== "gzip") return step.value;
    const unpacked = gunzipSync(bytes, session.limits, partial);
    const summary = scanWhole(session, unpacked.bytes, partial, false);
    return { ...summary, partial: summary.partial || unpacked.cut };
  }
}
