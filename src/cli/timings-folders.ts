// Finds the timing files of a run in a folder.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { SpirvError } from "../core/base/errors.js";
import type { Delegate } from "../core/containers/found.js";
import type { TimingsFile } from "../jobs/profile/matching.js";
import { fileError } from "../node/files.js";
import { isProbeFolder, manifestIn } from "../node/probe/folder.js";
import { isOfRunner, probeAround, type TimingsCheck } from "../node/probe/timings.js";
import { isFolder } from "../node/walk.js";
import { readTextFile } from "./read-text.js";

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (cause) {
    throw fileError("read", folder, cause);
  }
}

export const isTable = (name: string): boolean => /^[^.].*\.(jsonl?|csv|tsv)$/i.test(name);
const subfoldersOf = (folder: string): string[] =>
  namesIn(folder)
    .map((name) => join(folder, name))
    .filter(isFolder);

/** The delegates that the probe in a folder, or in the one above it, runs. */
function delegatesRunIn(folder: string): Delegate[] | undefined {
  const home = probeAround(folder);
  const { method = null, delegates = [] } = home === undefined ? {} : manifestIn(home);
  return delegates.length > 0 ? delegates.map((delegate) => ({ method, delegate })) : undefined;
}

/** Whether these are probes' folders, each for other delegates. */
export function arePartsOfOneRun(paths: string[]): boolean {
  const delegates = paths.flatMap(
    (path) => (isFolder(path) && delegatesRunIn(path)?.map(({ delegate }) => delegate)) || -1,
  );
  return !delegates.includes(-1) && new Set(delegates).size === delegates.length;
}

function read(folder: string, names: string[], check: TimingsCheck): Promise<TimingsFile[]> {
  const ran = names.every(isOfRunner) ? delegatesRunIn(folder) : undefined;
  return Promise.all(
    names.map(async (name) => {
      const data = await readTextFile(join(folder, name));
      await check.expectOfModel(join(folder, name));
      return { name: ran ? join(folder, name) : name, data, ran };
    }),
  );
}

async function timingsOfProbe(folder: string, check: TimingsCheck): Promise<TimingsFile[]> {
  const found = await Promise.all(
    [folder, ...subfoldersOf(folder)].map((each) => read(each, namesIn(each).filter(isOfRunner), check)),
  );
  if (found.some(({ length }) => length > 0)) return found.flat();
  const command =
    "VMEL_GRAPH_PROFILING=1 scenario_runner --scenario scenario.json --emulation-layer-profiling-dump-dir .";
  throw new SpirvError("bad-timings", `${folder} has no timings: in that folder, run ${command}`);
}

/** The scenario runner's files, if it wrote any there or in probes' folders there; else every table. */
export async function timingsIn(folder: string, check: TimingsCheck): Promise<TimingsFile[]> {
  const names = namesIn(folder);
  if (names.some(isOfRunner)) return read(folder, names.filter(isOfRunner), check);
  const probes = isProbeFolder(folder) ? [folder] : subfoldersOf(folder).filter(isProbeFolder);
  if (probes.length > 0) return (await Promise.all(probes.map((each) => timingsOfProbe(each, check)))).flat();
  const tables = names.filter(isTable);
  if (tables.length === 0) throw new SpirvError("bad-timings", `there is no .json, .csv or .tsv file in ${folder}`);
  return read(folder, tables, check);
}
