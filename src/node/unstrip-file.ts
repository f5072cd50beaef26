import { shownPath } from "../core/base/addresses.js";
import { ALONE, originalOf } from "../jobs/write/debug-info.js";
import { noDebugInfo, onlyDebugInfo, planUnstrip, storedDebugInfo } from "../jobs/write/unstrip.js";
import { hasLocations } from "../model/debug-info.js";
import { decodeSync } from "../model/decode/decode-sync.js";
import type { DecodeOptions } from "../model/decode/options.js";
import { withHeadersTied } from "../model/decode/options.js";
import { writeAtomically } from "./atomic-write.js";
import { readDebugInfo } from "./debug-info-file.js";
import { gzipped, rewrite, type WriteFileOptions } from "./rewrite.js";
import { expectApart } from "./same-file.js";
import { expectNoSidecarAt } from "./sidecar-guard.js";
import { searchOf, storedAt } from "./store/open.js";

/** Options for `unstripFile`. */
export interface UnstripFileOptions extends WriteFileOptions, Pick<DecodeOptions, "store" | "build"> {
  /** The path of a sidecar or twin. */
  sidecar?: string;
}

/**
 * `unstrip`, on files. The debug info is a `sidecar`'s path, or is found in a `store`; then `input` may be a key.
 * The output is as private as the debug info.
 */
export async function unstripFile(input: string, output: string, given: UnstripFileOptions): Promise<void> {
  expectNoSidecarAt(output);
  expectApart([output], [given.sidecar]);
  const secrets = [given.sidecar ?? []].flat();
  const options = { ...withHeadersTied(given, input), onStoreFile: (path: string) => secrets.push(path) };
  const search = searchOf(options);
  const sidecar = given.sidecar === undefined ? undefined : await readDebugInfo(given.sidecar, options);

  const stored = await storedAt(input, options);
  if (stored) {
    const debugInfo = sidecar ?? (await onlyDebugInfo(search, stored.candidates, input));
    if (!debugInfo && !hasLocations(decodeSync(stored.module).modules[0])) throw noDebugInfo(input);
    const original = (debugInfo && originalOf(stored.module, ALONE, debugInfo, options)?.bytes) ?? stored.module;
    const chunks = output.endsWith(".gz") ? gzipped([original]) : [original];
    return writeAtomically([{ path: output, chunks, secrets }], { signal: options.signal });
  }
  await rewrite(input, output, options, async (file) => {
    const found = sidecar ? undefined : await storedDebugInfo(file, shownPath(input), search, options);
    return { pieces: planUnstrip(file, (module) => sidecar ?? found?.get(module), options), secrets };
  });
}
