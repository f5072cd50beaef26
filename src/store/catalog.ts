// Which builds a store has, and what each shipped. A folder is listed; a server has only its indexes.
import { distinct } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { buildsText, type StoreEntry } from "./entry.js";
import { mapInTurns, readIfThere, readListed, type StoreFiles } from "./files.js";
import {
  type BuildName,
  buildFolder,
  buildIndexPath,
  hashPath,
  INDEX,
  isHash,
  parseBuildIndex,
  parseBuildName,
  parseIndex,
  parsePage,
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

/** The entries of some builds. One that is in several pages repeats. */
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
    (await readListed(files, hashPath("pages", page), parse, signal)).map((entry) => ({ ...entry, builds: names })),
  );
  return pages.flat();
}

/** A later upload may have replaced an index, so whoever relies on one is told what it covered. */
export function warnOfIndex(files: StoreFiles, what: string, builds: BuildName[]): void {
  const named = distinct(builds).filter((name) => name !== null);
  const covered = [
    named.length > 0 ? buildsText(named.sort()) : [],
    builds.includes(null) ? "what has no build name" : [],
  ];
  files.onWarning?.(
    `${what} came from an index of ${files.location}, which covers ${covered.flat().join(" and ") || "no build"}; if other jobs have uploaded there, run store repair`,
  );
}
