// The modules in some files and folders, each paired with the sidecar or twin that is among them.

import { readFileSync } from "node:fs";
import { shownPath } from "../core/base/addresses.js";
import { messageAbout, SpirvError } from "../core/base/errors.js";
import { resolveLimits } from "../core/base/limits.js";
import { formatOf } from "../core/containers/formats.js";
import { isSidecar } from "../core/containers/mix-ups.js";
import { hashesInSidecar, type ModuleFile, modulesIn, type Pair, type Pairs, pairUp } from "../jobs/store/pairs.js";
import type { Shader } from "../jobs/symbolize/shader.js";
import { storedShader } from "../jobs/symbolize/shaders.js";
import { shareOf } from "../jobs/write/debug-info.js";
import { decode } from "../model/decode/decode.js";
import type { DecodeOptions } from "../model/decode/options.js";
import { withHeadersTied } from "../model/decode/options.js";
import { keyOf } from "../symbols/store/entry.js";
import { readDebugInfo } from "./debug-info-file.js";
import { decodeFile } from "./decode-file.js";
import { fileError, withSource } from "./files.js";
import { modifiedAt } from "./same-file.js";
import { seekable } from "./seekable.js";
import { searchOf, storesOf } from "./store/open.js";
import { filesUnder, isFolder, startOf } from "./walk.js";

/** Options for `shadersUnder`. */
export interface ShaderFileOptions
  extends Pick<DecodeOptions, "engine" | "limits" | "signal" | "headers" | "fetch" | "timeout" | "onWarning"> {
  /** Called for each file that cannot be read, which is then passed over. By default, the first such error is thrown. */
  onError?: (error: SpirvError, path: string) => void;
}

/** A module's bytes, and its own share of its sidecar or twin. */
export async function readPair(
  { module, debugInfo }: Pair,
  options: ShaderFileOptions,
): Promise<{ shipped: Uint8Array; sidecar?: Uint8Array }> {
  const read = ({ path, offset, byteLength }: ModuleFile): Promise<Uint8Array> =>
    withSource(
      path,
      false,
      async (source) => (await seekable(source, resolveLimits(options.limits), options)).read(offset, byteLength),
      options,
    );
  const shipped = await read(module);
  const whole =
    typeof debugInfo === "string" ? await readDebugInfo(debugInfo, options) : debugInfo && (await read(debugInfo));
  return { shipped, sidecar: whole && shareOf(shipped, module.place, whole, options) };
}

export async function pairsUnder(paths: string[], options: ShaderFileOptions): Promise<Pairs> {
  const isOurs = (start: Uint8Array): boolean => isSidecar(start) || !!formatOf(start);
  const modules: ModuleFile[] = [];
  const sidecars = new Map<string, string[]>();
  for (const path of new Set(
    paths.flatMap((each) => (isFolder(each) ? filesUnder(each, { ...options, isWanted: isOurs }) : each)),
  )) {
    try {
      if (isSidecar(startOf(path))) sidecars.set(path, hashesInSidecar(readFileSync(path)));
      else modules.push(...modulesIn(path, await decodeFile(path, { ...options, store: undefined, hashes: true })));
    } catch (cause) {
      options.signal?.throwIfAborted();
      const { code, message } = fileError("read", path, cause);
      const error = new SpirvError(code, messageAbout(shownPath(path), message), undefined, {
        cause,
      });
      if (!options.onError) throw error;
      options.onError(error, path);
    }
  }

  return pairUp(modules, sidecars, (pair) => readPair(pair, options));
}

/**
 * The modules in files and folders, for `LogSymbolizer`. Each gets the sidecar or twin that is among them, whatever its
 * name, or else what `store` has for it.
 */
export async function shadersUnder(
  paths: string[],
  given: ShaderFileOptions & Pick<DecodeOptions, "store" | "build"> = {},
): Promise<Shader[]> {
  const options = withHeadersTied(given, paths);
  const { pairs, twins } = await pairsUnder(paths, options);
  // Where a module and its twin both fit, the answer is given in the first, and it is the module that was shipped.
  pairs.sort((a, b) => Number(twins.has(a.module)) - Number(twins.has(b.module)));
  // A shader that no store has is no error here: a note says that it has no lines.
  const store = options.store && [...storesOf(options), () => null];
  const search = searchOf({ ...options, store });
  const counts = new Map<ModuleFile, number>();
  for (const { module } of pairs) counts.set(module, (counts.get(module) ?? 0) + 1);
  return pairs.map((pair) => {
    const { debugInfo } = pair;
    const { label, path, name, hashes, debugId, buildIdentifier, sources, filter } = pair.module;
    return {
      label:
        (counts.get(pair.module) ?? 0) > 1
          ? `${label} with ${typeof debugInfo === "object" ? debugInfo.label : debugInfo}`
          : label,
      names: [shownPath(path), name ?? []].flat(),
      sources: typeof debugInfo === "object" ? debugInfo.sources : sources,
      keys: [...Object.values(hashes), debugId ?? [], keyOf(buildIdentifier ?? "") ?? []].flat(),
      filter,
      async open() {
        const { shipped, sidecar } = await readPair(pair, options);
        return (await decode(shipped, { ...options, sidecar, store, modified: modifiedAt(path) })).modules[0];
      },
      builds: async () => (await search.named(hashes.sha256)).map(storedShader),
    };
  });
}
