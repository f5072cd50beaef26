// What stripping makes of a file: its new bytes, and what is needed to undo that.

import { concat, decodeUtf8 } from "../../core/base/bytes.js";
import { NO_BYTES, sum } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { artifactPathsIn } from "../../core/containers/pte/artifact-paths.js";
import { Passes } from "../../core/scan/passes.js";
import { chosenModules } from "../../model/choose-module.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { SpirvModule } from "../../model/module.js";
import { hashOf } from "../../symbols/sidecar/hash.js";
import { entriesFor } from "../../symbols/sidecar/matching.js";
import { originalModule } from "../../symbols/sidecar/original.js";
import type { SidecarEntry } from "../../symbols/sidecar/sidecar.js";
import type { OpenFile, Piece } from "./pieces.js";
import type { WriteOptions } from "./plans.js";
import { type Edits, withModules } from "./replace.js";
import { Stripping } from "./strip.js";

/** Options for the functions that strip. */
export interface StripOptions extends WriteOptions {
  /** False leaves out the debug id, so that builds with the same code ship the same bytes. */
  id?: boolean;
  /** Also remove the decorations `UserSemantic` and `UserTypeGOOGLE`, by which some engines bind their inputs. */
  reflection?: boolean;
}

/** Gives the entries that may hold what was stripped from a module before. */
export type EarlierEntries = (module: SpirvModule, hash: () => Uint8Array) => SidecarEntry[];

export interface StrippedModule {
  name: string | null;
  bytes: Uint8Array;
  isChanged: boolean;
  /** The module with all of its debug info. */
  described: SpirvModule;
  debugId: string | null;
  /** It is made only if it is wanted. */
  entry(): SidecarEntry;
  /** The earlier entry that is part of the new one. */
  carried?: SidecarEntry;
  keepsReflection?: boolean;
}

export interface StripPlan {
  pieces: Piece[];
  removedBytes: number;
  /** By index. */
  modules: StrippedModule[];
  /** Whether a stripped module still has `UserSemantic` or `UserTypeGOOGLE`. */
  keptReflection: boolean;
  /** Whether a module has a debug id already, whose debug info is not in the sidecar or store. */
  wasStripped: boolean;
}

interface Job extends StripOptions {
  /** Whether what is removed goes into a sidecar or a store. */
  keeps: boolean;
  canGrow: boolean;
  artifactPaths: Uint8Array;
}

function unchanged(module: SpirvModule, bytes: Uint8Array, carried?: SidecarEntry): StrippedModule {
  const { index, debugId } = module;
  const entry = (): SidecarEntry => ({
    ...(carried ?? { hash: hashOf(bytes), runs: { words: new Uint32Array(0), count: 0 }, artifactPaths: NO_BYTES }),
    index,
  });
  const described = carried?.runs.count ? decodeSync(originalModule(bytes, carried.runs)).modules[0] : module;
  return { name: module.name, bytes, isChanged: false, described, debugId, entry, carried };
}

function stripOne(module: SpirvModule, stored: Uint8Array, job: Job, carried?: SidecarEntry): StrippedModule {
  const mark = (bytes: Uint8Array): Stripping => new Stripping(new Passes([bytes], module.code.engine), job);
  let stripping = mark(stored);
  const { keepsReflection } = stripping;
  const artifactPaths = job.artifactPaths.length > 0 || !carried ? job.artifactPaths : carried.artifactPaths;
  if (!stripping.isChanged)
    return {
      ...unchanged(module, stored, carried?.runs.count ? { ...carried, artifactPaths } : carried),
      keepsReflection,
    };
  let [original, described] = [stored, module];
  if (carried?.runs.count) {
    // It is stripped afresh from its original, so that one entry holds all that it has lost.
    original = originalModule(stored, carried.runs);
    [described] = decodeSync(original).modules;
    stripping = mark(original);
  } else if (job.keeps && module.debugId && !stripping.losesDebugInfo) {
    const fault = `module ${module.index} was stripped before, and its debug info is not in this sidecar or store`;
    throw new SpirvError("cannot-write", `${fault}: strip the original instead`, module.offset);
  }
  const { bytes, runs, debugId } =
    job.keeps && job.id !== false
      ? stripping.finishWithId(original, artifactPaths)
      : { ...stripping.finish(job.keeps), debugId: null };
  // A module that had less debug info than an id takes cannot be given one where it lies.
  if (debugId && !job.canGrow && bytes.length > stored.length)
    return stripOne(module, stored, { ...job, id: false }, carried);
  const entry = (): SidecarEntry => ({ index: module.index, hash: hashOf(bytes), runs, artifactPaths });
  return { name: module.name, bytes, isChanged: true, described, debugId, entry, carried, keepsReflection };
}

const isOrphan = ({ debugId, isChanged, carried }: StrippedModule): boolean =>
  !!debugId && !isChanged && !carried?.runs.count;

/** `earlier` is given only if what is removed will be kept. */
export function planStrip(file: OpenFile, options: StripOptions, earlier?: EarlierEntries): StripPlan {
  const { model } = file;
  const chosen = new Set(chosenModules(model, options.module));
  const paths = model.container === "pte" ? artifactPathsIn(file) : [];
  const pathList = paths.flatMap(({ offset, byteLength }) => [file.read(offset, byteLength), Uint8Array.of(0)]);
  const artifactPaths = paths.some(({ byteLength }) => byteLength > 0) ? concat(pathList) : NO_BYTES;
  const job: Job = { ...options, keeps: !!earlier, canGrow: model.container !== "pte", artifactPaths };
  const modules = model.modules.map((module) => {
    const stored = file.read(module.offset, module.byteLength);
    const known = earlier?.(module, () => hashOf(stored)) ?? [];
    const place = { index: module.index, count: model.modules.length };
    const fitting = known.length > 0 ? entriesFor(known, hashOf(stored), place) : [];
    const carried = fitting.length === 1 ? fitting[0] : undefined;
    return chosen.has(module) ? stripOne(module, stored, job, carried) : unchanged(module, stored, carried);
  });
  const edits: Edits = new Map(modules.flatMap(({ bytes, isChanged }, index) => (isChanged ? [[index, bytes]] : [])));
  return {
    pieces: withModules(
      file,
      edits,
      paths.map((range) => ({ ...range, bytes: NO_BYTES, elementBytes: 1 })),
    ),
    removedBytes: sum(modules.map(({ bytes }, index) => model.modules[index].byteLength - bytes.length)),
    modules,
    wasStripped: job.keeps && [...chosen].some(({ index }) => isOrphan(modules[index])),
    keptReflection: modules.some(({ keepsReflection }) => keepsReflection),
  };
}

/** A module as it was before it was stripped. */
export interface Original {
  bytes: Uint8Array;
  /** As a sidecar's entry has them. */
  artifactPaths?: Uint8Array;
}

/** The reverse of `planStrip`. `originals` are by module index. */
export function planRestore(file: OpenFile, originals: Map<number, Original>): Piece[] {
  const saved = [...originals.values()].find(({ artifactPaths }) => artifactPaths?.length)?.artifactPaths;
  const paths = saved && file.model.container === "pte" ? decodeUtf8(saved).split("\0").slice(0, -1) : [];
  const places = paths.length > 0 ? artifactPathsIn(file) : [];
  const patches = (places.length === paths.length ? places : []).map((range, at) => ({
    ...range,
    bytes: new TextEncoder().encode(paths[at]),
    elementBytes: 1,
  }));
  return withModules(file, new Map(Array.from(originals, ([index, { bytes }]) => [index, bytes])), patches, true);
}
