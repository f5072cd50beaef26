import type { FoundModule } from "../containers/found.js";
import { gunzipSync } from "../io/gunzip-sync.js";
import type { Session } from "./session.js";

/** The modules of a file that is all in memory. */
export function scanWhole(session: Session, whole: Uint8Array, allowGzip = true): FoundModule[] {
  const parser = session.parse(session.readerOf({ size: whole.length, whole }), allowGzip);
  let step = parser.next();
  // All the bytes are at hand, so the parser only ever pauses.
  while (!step.done) step = parser.next();
  const isGzip = step.value;
  if (!isGzip) return session.found.splice(0);
  const { bytes, cut } = gunzipSync(whole, session.limits, !!session.options.partial);
  session.summary.partial = cut;
  return scanWhole(session, bytes, false);
}
