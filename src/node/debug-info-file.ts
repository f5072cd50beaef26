import { resolveLimits } from "../base/limits.js";
import type { DecodeOptions } from "../decode/options.js";
import type { HttpOptions } from "../io/http.js";
import { openInput } from "../io/input.js";
import { Pacer } from "../io/pacing.js";
import { readAll } from "../io/read-all.js";
import { checkDebugInfoStart } from "../sidecar/sidecar.js";
import { type OpenSource, withSource } from "./files.js";

/** All of a sidecar or twin, from a file, a pipe or an address. */
export function readDebugInfo(path: string, options: HttpOptions & Pick<DecodeOptions, "limits">): Promise<Uint8Array> {
  const read = (source: OpenSource): Promise<Uint8Array> =>
    readAll(openInput(source), new Pacer(options.signal), resolveLimits(options.limits), checkDebugInfoStart);
  return withSource(path, false, read, options);
}
