// The modules in some files and folders, each paired with the sidecar or twin that is among them.

import { readFileSync } from "node:fs";
import { shownPath } from "../core/base/addresses.js";
import { addTo } from "../core/base/collections.js";
import { isSpirvError, messageAbout, SpirvError } from "../core/base/errors.js";
import { resolveLimits } from "../core/base/limits.js";
import { formatOf } from "../core/containers/formats.js";
import { isSidecar } from "../core/containers/mix-ups.js";
import { filterOf } from "../jobs/symbolize/fingerprints.js";
import type { Shader } from "../jobs/symbolize/shader.js";
import { storedShader } from "../jobs/symbolize/shaders.js";
import { debugInfoAdvice } from "../jobs/text/advice.js";
import { shareOf } from "../jobs/write/debug-info.js";
import { moduleLabel } from "../model/choose-module.js";
import { decode } from "../model/decode/decode.js";
import type { DecodeOptions } from "../model/decode/options.js";
import { withHeadersTied } from "../model/decode/options.js";
import type { SpirvModule } from "../model/module.js";
import { hashesOf } from "../model/summaries.js";
import { wasMadeFrom } from "../symbols/sidecar/debug-id.js";
import type { ModulePlace } from "../symbols/sidecar/matching.js";
import type { ModuleHashes } from "../symbols/sidecar/module-hashes.js";
import { parseSidecar } from "../symbols/sidecar/sidecar.js";
import { keyOf } from "../symbols/store/entry.js";
import { readDebugInfo } from "./debug-info-file.js";
import { decodeFile } from "./decode-file.js";
import { fileError, withSource } from "./files.js";
import { modifiedAt } from "./same-file.js";
import { seekable } from "./seekable.js";
import { sourceNamesOf } from "./store/new-entries.js";
import { searchOf, storesOf } from "./store/open.js";
import { likelyTwins, type Outline, outlineOf } from "./twins.js";
import { filesUnder, isFolder, startOf } from "./walk.js";

/** Options for `shadersUnder`. */
export interface ShaderFileOptions
  extends Pick<DecodeOptions, "engine" | "limits" | "signal" | "headers" | "fetch" | "timeout" | "onWarning"> {
  /** Called for each file that cannot be read, which is then passed over. By default, the first such error is thrown. */
  onError?: (error: SpirvError, path: string) => void;
}

/** A module, by where it lies. Only facts about it are kept, since there may be thousands. */
export interface ModuleFile
  extends Pick<SpirvModule, "name" | "offset" | "byteLength" | "debugId" | "buildIdentifier"> {
  place: ModulePlace;
  path: string;
  label: string;
  hashes: ModuleHashes;
  hasLocations: boolean;
  sources: string[];
  filter: Uint8Array;
  outline: Outline;
}

export interface Pair {
  module: ModuleFile;
  /** A sidecar's path, or a twin. */
  debugInfo?: string | ModuleFile;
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

async function modulesIn(path: string, options: ShaderFileOptions): Promise<ModuleFile[]> {
  const { container, modules } = await decodeFile(path, { ...options, store: undefined, hashes: true });
  return modules.map((module) => ({
    path,
    label: modules.length > 1 ? `${shownPath(path)}, module ${moduleLabel(module)}` : shownPath(path),
    place: { index: module.index, count: modules.length },
    debugId: module.debugId,
    name: module.name,
    offset: module.offset,
    byteLength: module.byteLength,
    buildIdentifier: module.buildIdentifier,
    hashes: hashesOf(module) as ModuleHashes,
    hasLocations: debugInfoAdvice(module, container) === null,
    sources: sourceNamesOf(module),
    filter: filterOf(module.code),
    outline: outlineOf(module.code),
  }));
}

async function twinsOf(module: ModuleFile, alike: ModuleFile[], options: ShaderFileOptions): Promise<ModuleFile[]> {
  const { buildIdentifier, debugId } = module;
  const isOfBuild = (twin: ModuleFile): boolean =>
    buildIdentifier === null
      ? !debugId || wasMadeFrom(debugId, Buffer.from(twin.hashes.sha256, "hex"))
      : buildIdentifier === twin.buildIdentifier;
  const twins: ModuleFile[] = [];
  for (const debugInfo of alike.filter(isOfBuild)) {
    try {
      await readPair({ module, debugInfo }, options);
      twins.push(debugInfo);
    } catch (error) {
      if (!isSpirvError(error, "bad-sidecar")) throw error;
    }
  }
  return twins;
}

/** A module that several sidecars or twins fit is in several pairs. `twins` are the modules that are another's. */
export async function pairsUnder(
  paths: string[],
  options: ShaderFileOptions,
): Promise<{ pairs: Pair[]; twins: Set<ModuleFile>; strays: string[] }> {
  const isOurs = (start: Uint8Array): boolean => isSidecar(start) || !!formatOf(start);
  const modules: ModuleFile[] = [];
  const sidecars = new Map<string, string[]>();
  const strays = new Set<string>();
  for (const path of new Set(
    paths.flatMap((each) => (isFolder(each) ? filesUnder(each, { ...options, isWanted: isOurs }) : each)),
  )) {
    try {
      if (isSidecar(startOf(path))) {
        for (const hash of new Set(
          parseSidecar(readFileSync(path)).entries.map((entry) => Buffer.from(entry.hash).toString("hex")),
        ))
          addTo(sidecars, hash, path);
        strays.add(path);
      } else for (const module of await modulesIn(path, options)) modules.push(module);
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

  const described = new Map(
    modules.filter(({ hasLocations }) => hasLocations).map((each) => [each.hashes.sha256, each]),
  );
  const alikeTo = likelyTwins([...described.values()]);
  const twinsByHash = new Map<string, ModuleFile[]>();
  const pairs: Pair[] = [];
  const twins = new Set<ModuleFile>();
  for (const module of modules) {
    const own = sidecars.get(module.hashes.sha256) ?? [];
    const alike = module.hasLocations ? [] : alikeTo(module.outline);
    const fitting = twinsByHash.get(module.hashes.sha256) ?? (await twinsOf(module, alike, options));
    twinsByHash.set(module.hashes.sha256, fitting);
    for (const path of own) strays.delete(path);
    for (const twin of fitting) twins.add(twin);
    for (const debugInfo of own.length > 0 ? own : fitting.length > 0 ? fitting : [undefined])
      pairs.push({ module, debugInfo });
  }
  // A copy of a twin is no shipped module either.
  const twinHashes = new Set(Array.from(twins, ({ hashes }) => hashes.sha256));
  for (const module of modules) if (twinHashes.has(module.hashes.sha256)) twins.add(module);
  return { pairs, twins, strays: [...strays] };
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
