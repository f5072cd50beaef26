import { resolveLimits } from "../core/base/limits.js";
import type { HttpOptions } from "../core/io/http.js";
import { openInput } from "../core/io/input.js";
import { Pacer } from "../core/io/pacing.js";
import { readAll } from "../core/io/read-all.js";
import type { DecodeOptions } from "../model/decode/options.js";
import { checkDebugInfoStart } from "../symbols/sidecar/sidecar.js";
import { type OpenSource, withSource } from "./files.js";

/** All of a sidecar or twin, from a file, a pipe or an address. */
export function readDebugInfo(path: string, options: HttpOptions & Pick<DecodeOptions, "limits">): Promise<Uint8Array> {
  const read = (source: OpenSource): Promise<Uint8Array> =>
    readAll(openInput(source), new Pacer(options.signal), resolveLimits(options.limits), checkDebugInfoStart);
  return withSource(path, false, read, options);
}
