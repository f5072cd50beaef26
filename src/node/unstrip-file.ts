import { shownPath } from "../core/base/addresses.js";
import { SpirvError } from "../core/base/errors.js";
import { debugInfoAdvice } from "../jobs/text/advice.js";
import { ALONE, originalOf, warnOfStripped } from "../jobs/write/debug-info.js";
import { type Original, planRestore } from "../jobs/write/strip-plan.js";
import { chosenModules } from "../model/choose-module.js";
import { decodeSync } from "../model/decode/decode-sync.js";
import type { DecodeOptions } from "../model/decode/options.js";
import { withHeadersTied } from "../model/decode/options.js";
import { sha256Of } from "../symbols/store/format.js";
import type { Candidate } from "../symbols/store/search.js";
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

const noDebugInfo = (what: string): SpirvError =>
  new SpirvError("not-in-store", `the store has ${what}, but no debug info for it: it had none when it was added`);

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
  /** Builds that agree on every line can still differ in their bytes. */
  const only = async (candidates: Candidate[], what: string): Promise<Uint8Array | undefined> => {
    if (candidates.length > 1) throw await search.ambiguity(candidates, `${candidates.length} entries fit ${what}`);
    return candidates[0]?.read();
  };

  const stored = await storedAt(input, options);
  if (stored) {
    const debugInfo = sidecar ?? (await only(stored.candidates, input));
    if (!debugInfo && debugInfoAdvice(decodeSync(stored.module).modules[0], "spv")) throw noDebugInfo(input);
    const original = (debugInfo && originalOf(stored.module, ALONE, debugInfo, options)?.bytes) ?? stored.module;
    const chunks = output.endsWith(".gz") ? gzipped([original]) : [original];
    return writeAtomically([{ path: output, chunks, secrets }], { signal: options.signal });
  }
  await rewrite(input, output, options, async (file) => {
    const originals = new Map<number, Original>();
    const chosen = chosenModules(file.model, options.module);
    for (const module of chosen) {
      const { index, offset, byteLength, debugId, buildIdentifier } = module;
      const bytes = file.read(offset, byteLength);
      const sha256 = sha256Of(bytes);
      const candidates = sidecar ? [] : await search.candidatesFor({ sha256, debugId, buildIdentifier });
      if (!candidates) throw await search.absence(`module ${index}, with the SHA-256 ${sha256},`);
      const debugInfo = sidecar ?? (await only(candidates, `module ${index}`));
      const original = debugInfo && originalOf(bytes, { index, count: file.model.modules.length }, debugInfo, options);
      if (original) originals.set(index, original);
    }
    const left = chosen.filter((module) => !originals.has(module.index) && debugInfoAdvice(module, "spv"));
    if (!sidecar && left.length > 0 && (originals.size === 0 || left.some(({ debugId }) => debugId)))
      throw noDebugInfo(`module ${left[0].index} of ${shownPath(input)}`);
    warnOfStripped(left, options);
    return { pieces: planRestore(file, originals), secrets };
  });
}
