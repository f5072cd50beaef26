// Which files of a folder are a run's timings, and which probe they are of. The runner's files do not say what they timed.
import { SpirvError } from "../../core/base/errors.js";
import { pathParts } from "../../core/sources/paths.js";
import { sha256Of } from "../../symbols/store/format.js";
import { MANIFEST, type Manifest, parseManifest } from "../probe/model/manifest.js";
import { pipelineOf, type TimingsFile } from "./matching.js";

/** Files on a disk, or dropped on a page. */
export interface FileTree {
  namesIn(folder: string): string[];
  isFolder(path: string): boolean;
  join(folder: string, name: string): string;
  parentOf(path: string): string;
  read(path: string): Uint8Array;
  /** Undefined if there is no such file. */
  modifiedAt(path: string): number | undefined;
}

export interface Probe {
  home: string;
  manifest: Manifest;
}

export interface FoundTimings extends Omit<TimingsFile, "data"> {
  path: string;
  /** For a file of the scenario runner that lies in a probe's folder, or in one inside that. */
  probe?: Probe;
}

/** Copying a folder gives its files new times, in any order. */
const COPYING_MS = 60_000;

const nameOf = (path: string): string => pathParts(path).at(-1) ?? "";
const isTable = (path: string): boolean => /^[^.].*\.(jsonl?|csv|tsv)(\.gz)?$/i.test(nameOf(path));
export const isOfRunner = (path: string): boolean => pipelineOf(nameOf(path)) !== undefined;

const pathsIn = (tree: FileTree, folder: string): string[] =>
  tree
    .namesIn(folder)
    .toSorted()
    .map((name) => tree.join(folder, name));

const isProbeFolder = (tree: FileTree, folder: string): boolean =>
  tree.modifiedAt(tree.join(folder, MANIFEST)) !== undefined;

function probeAround(tree: FileTree, folder: string): Probe | undefined {
  const home = [folder, tree.parentOf(folder)].find((each) => isProbeFolder(tree, each));
  if (home === undefined) return undefined;
  const path = tree.join(home, MANIFEST);
  return { home, manifest: parseManifest(tree.read(path), path) };
}

/** None for a file, or for a folder that is not there or cannot be read. */
export function pathsIfReadable(tree: FileTree, folder: string): string[] {
  try {
    return pathsIn(tree, folder);
  } catch {
    return [];
  }
}

/** The runner's files that are taken for those of a probe in this folder. */
export function timingsAround(tree: FileTree, folder: string): string[] {
  const inner = pathsIfReadable(tree, folder).filter((path) => tree.isFolder(path) && !isProbeFolder(tree, path));
  return [folder, ...inner].flatMap((each) => pathsIfReadable(tree, each)).filter(isOfRunner);
}

function timingsOfProbe(tree: FileTree, folder: string): string[] {
  const paths = timingsAround(tree, folder);
  if (paths.length > 0) return paths;
  const command =
    "VMEL_GRAPH_PROFILING=1 scenario_runner --scenario scenario.json --emulation-layer-profiling-dump-dir .";
  throw new SpirvError("bad-timings", `${folder} has no timings: in that folder, run ${command}`);
}

/** The scenario runner's files, if it wrote any there or in probes' folders there; else every table. */
function timingsIn(tree: FileTree, folder: string): string[] {
  const paths = pathsIn(tree, folder);
  if (paths.some(isOfRunner)) return paths.filter(isOfRunner);
  const probes = isProbeFolder(tree, folder) ? [folder] : paths.filter((path) => isProbeFolder(tree, path));
  if (probes.length > 0) return probes.flatMap((each) => timingsOfProbe(tree, each));
  const tables = paths.filter(isTable);
  if (tables.length > 0) return tables.filter((path) => !tables.some((plain) => path === `${plain}.gz`));
  throw new SpirvError("bad-timings", `there is no .json, .csv or .tsv file in ${folder}`);
}

/** Refuses a file that is older than the probe that it lies beside. */
function described(tree: FileTree, path: string): FoundTimings {
  const probe = isOfRunner(path) ? probeAround(tree, tree.parentOf(path)) : undefined;
  if (!probe) return { path, name: nameOf(path) };
  const { home, manifest } = probe;
  const { method, delegates, earlierTimings = [] } = manifest;
  const age = (tree.modifiedAt(tree.join(home, MANIFEST)) ?? 0) - (tree.modifiedAt(path) ?? Infinity);
  if (age > COPYING_MS || earlierTimings.includes(sha256Of(tree.read(path))))
    throw new SpirvError("timings-mismatch", `${path} is older than the probe in ${home}: run its scenario again`);
  const ran = delegates.length > 0 ? delegates.map((delegate) => ({ method, delegate })) : undefined;
  return { path, name: ran ? path : nameOf(path), ran, probe };
}

/** The file at a path, or those of a folder. */
export const timingsAt = (tree: FileTree, path: string): FoundTimings[] =>
  (tree.isFolder(path) ? timingsIn(tree, path) : [path]).map((each) => described(tree, each));

export function oldestOf(tree: FileTree, found: FoundTimings[]): number | undefined {
  const times = found.flatMap(({ path }) => tree.modifiedAt(path) ?? []);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** Whether these are probes' folders, each for other delegates. */
export function arePartsOfOneRun(tree: FileTree, paths: string[]): boolean {
  const lists = paths.map((path) => (tree.isFolder(path) && probeAround(tree, path)?.manifest.delegates) || []);
  return lists.every(({ length }) => length > 0) && new Set(lists.flat()).size === lists.flat().length;
}

export function probeOfAnother({ home }: Probe, model: string): SpirvError {
  const fault = `${home} is a probe of another model or build than ${model}`;
  return new SpirvError("timings-mismatch", `${fault}: give the file that was probed, or probe this one and run that`);
}
