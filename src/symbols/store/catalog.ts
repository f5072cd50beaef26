// Which builds a store has, and what each shipped. A folder is listed; a server has only its indexes.
import { distinct } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { buildsText, type StoreEntry } from "./entry.js";
import { mapInTurns, readIfThere, readListed, type StoreFiles } from "./files.js";
import {
  type BuildName,
  buildFolder,
  buildIndexPath,
  hashPath,
  INDEX,
  isHash,
  LONGEST_LIST,
  MARKER,
  parseBuildIndex,
  parseBuildName,
  parseIndex,
  parsePage,
  saysComplete,
} from "./format.js";

const LONGEST_CATALOG = 2 ** 30;

export async function buildsIn(files: StoreFiles, signal?: AbortSignal): Promise<BuildName[]> {
  if (!files.list) return (await readIfThere(files, INDEX, parseIndex, signal)) ?? [];
  const names: BuildName[] = [];
  for (const folder of await files.list("builds", signal)) {
    const page = /^[\da-f]{16}$/.test(folder) && (await files.list(`builds/${folder}`, signal)).find(isHash);
    if (page) names.push(await readListed(files, `builds/${folder}/${page}`, parseBuildName, signal));
  }
  return names.sort();
}

async function pagesOf(files: StoreFiles, build: BuildName, signal?: AbortSignal): Promise<string[]> {
  if (files.list) return (await files.list(buildFolder(build), signal)).filter(isHash);
  return (await readIfThere(files, buildIndexPath(build), parseBuildIndex, signal)) ?? [];
}

/** The entries of some builds. One that is in several pages repeats, and one that is only borrowed has no builds. */
export async function entriesOf(files: StoreFiles, builds: BuildName[], signal?: AbortSignal): Promise<StoreEntry[]> {
  const users = new Map<string, string[]>();
  for (const [at, pages] of (await mapInTurns(builds, (build) => pagesOf(files, build, signal))).entries())
    for (const page of pages) users.set(page, [users.get(page) ?? [], builds[at] ?? []].flat());
  let room = LONGEST_CATALOG;
  const parse: typeof parsePage = (bytes, path) => {
    room -= bytes.length;
    if (room >= 0) return parsePage(bytes, path);
    throw new SpirvError("limit-exceeded", `the store ${files.location} lists over 1 GiB: give the option "build"`);
  };
  const pages = await mapInTurns([...users], async ([page, names]) =>
    (await readListed(files, hashPath("pages", page), parse, signal)).map(({ isBorrowed, ...entry }) => ({
      ...entry,
      builds: isBorrowed ? [] : names,
    })),
  );
  return pages.flat();
}

/** A server's indexes are those of the last upload, unless a repair came after it. It is asked anew, as uploads go on. */
export async function mayLackBuilds(files: StoreFiles, signal?: AbortSignal): Promise<boolean> {
  return !files.list && !saysComplete(await files.read(MARKER, LONGEST_LIST, signal));
}

export function coverageOf(builds: BuildName[]): string {
  const named = distinct(builds).filter((name) => name !== null);
  const covered = [
    named.length > 0 ? buildsText(named.sort()) : [],
    builds.includes(null) ? "what has no build name" : [],
  ];
  return covered.flat().join(" and ") || "no build";
}

/** `what` depends on an index that covers `builds`. */
export function incompleteIndex({ location }: StoreFiles, what: string, builds: BuildName[]): SpirvError {
  const fault = `${what} needs an index of ${location}, which covers ${coverageOf(builds)} and may lack other jobs' uploads`;
  return new SpirvError("incomplete-index", `${fault}: give the option "build", or run store repair and upload again`);
}
