// Pairs each of many modules with the sidecar or twin that is among them, by their contents.
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { shownPath } from "../../core/base/addresses.js";
import { addTo, distinct } from "../../core/base/collections.js";
import { isSpirvError } from "../../core/base/errors.js";
import { moduleLabel } from "../../model/choose-module.js";
import { hasLocations } from "../../model/debug-info.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { hashesOf } from "../../model/summaries.js";
import { wasMadeFrom } from "../../symbols/sidecar/debug-id.js";
import type { ModulePlace } from "../../symbols/sidecar/matching.js";
import type { ModuleHashes } from "../../symbols/sidecar/module-hashes.js";
import { parseSidecar } from "../../symbols/sidecar/sidecar.js";
import { filterOf } from "../symbolize/fingerprints.js";
import { sourceNamesOf } from "./new-entries.js";
import { likelyTwins, type Outline, outlineOf } from "./outlines.js";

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

export interface Pairs {
  /** A module that several sidecars or twins fit is in several. */
  pairs: Pair[];
  /** The modules that are another's twin. */
  twins: Set<ModuleFile>;
  /** The paths of the sidecars that fit no module. */
  strays: string[];
}

/** Rejects with "bad-sidecar" if the twin is not the module's. */
type Trial = (pair: Pair) => Promise<unknown>;

/** The model must have been decoded with its hashes. */
export function modulesIn(path: string, { modules }: Model): ModuleFile[] {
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
    hasLocations: hasLocations(module),
    sources: sourceNamesOf(module),
    filter: filterOf(module.code),
    outline: outlineOf(module.code),
  }));
}

/** The SHA-256 of each module that a sidecar is for. */
export const hashesInSidecar = (bytes: Uint8Array): string[] =>
  distinct(parseSidecar(bytes).entries.map(({ hash }) => bytesToHex(hash)));

async function twinsOf(module: ModuleFile, alike: ModuleFile[], tryPair: Trial): Promise<ModuleFile[]> {
  const { buildIdentifier, debugId } = module;
  const isOfBuild = (twin: ModuleFile): boolean =>
    buildIdentifier === null
      ? !debugId || wasMadeFrom(debugId, hexToBytes(twin.hashes.sha256))
      : buildIdentifier === twin.buildIdentifier;
  const twins: ModuleFile[] = [];
  for (const debugInfo of alike.filter(isOfBuild)) {
    try {
      await tryPair({ module, debugInfo });
      twins.push(debugInfo);
    } catch (error) {
      if (!isSpirvError(error, "bad-sidecar")) throw error;
    }
  }
  return twins;
}

/** `sidecars` has `hashesInSidecar` by path. */
export async function pairUp(modules: ModuleFile[], sidecars: Map<string, string[]>, tryPair: Trial): Promise<Pairs> {
  const sidecarsByHash = new Map<string, string[]>();
  for (const [path, hashes] of sidecars) for (const hash of hashes) addTo(sidecarsByHash, hash, path);
  const described = new Map(modules.filter((each) => each.hasLocations).map((each) => [each.hashes.sha256, each]));
  const alikeTo = likelyTwins([...described.values()]);
  const twinsByHash = new Map<string, ModuleFile[]>();
  const pairs: Pair[] = [];
  for (const module of modules) {
    const { sha256 } = module.hashes;
    const alike = module.hasLocations ? [] : alikeTo(module.outline);
    const fitting = twinsByHash.get(sha256) ?? (await twinsOf(module, alike, tryPair));
    twinsByHash.set(sha256, fitting);
    for (const debugInfo of sidecarsByHash.get(sha256) ?? (fitting.length > 0 ? fitting : [undefined]))
      pairs.push({ module, debugInfo });
  }
  // By hash, since a copy of a twin is no shipped module either.
  const twinHashes = new Set([...twinsByHash.values()].flat().map(({ hashes }) => hashes.sha256));
  const used = new Set(pairs.map(({ debugInfo }) => debugInfo));
  return {
    pairs,
    twins: new Set(modules.filter(({ hashes }) => twinHashes.has(hashes.sha256))),
    strays: [...sidecars.keys()].filter((path) => !used.has(path)),
  };
}
