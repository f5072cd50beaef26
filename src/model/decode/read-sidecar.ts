import type { Session } from "../../core/driver/session.js";
import { type HttpOptions, replyInput, request } from "../../core/io/http.js";
import { Pacer } from "../../core/io/pacing.js";
import { readAll } from "../../core/io/read-all.js";
import { openSource, type Source } from "../../core/io/source.js";
import { checkDebugInfoStart } from "../../symbols/sidecar/sidecar.js";

/** The bytes of a sidecar or a twin, and whether nobody else has them. Any other kind of file is refused at its start. */
export async function readSidecar(
  source: Source,
  { limits }: Session,
  options: HttpOptions,
): Promise<{ bytes: Uint8Array; isOurs: boolean }> {
  const pacer = new Pacer(options.signal);
  const input = await openSource(source, pacer, async (url) => replyInput(await request(url, options)));
  return { bytes: await readAll(input, pacer, limits, checkDebugInfoStart), isOurs: !input.whole };
}
