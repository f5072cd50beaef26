// What goes into a store for each module.
import type { BigIntStats } from "node:fs";
import { SpirvError } from "../../base/errors.js";
import { decodeSync } from "../../decode/decode-sync.js";
import type { SyncOptions } from "../../decode/options.js";
import type { SpirvModule } from "../../model/module.js";
import { hashesOfBytes } from "../../sidecar/module-hashes.js";
import { bareSidecar, parseSidecar } from "../../sidecar/sidecar.js";
import { pathParts } from "../../sources/paths.js";
import type { StoreEntry } from "../../store/entry.js";
import type { BuildName } from "../../store/format.js";
import type { StoredModule } from "../../store/objects.js";
import { addEntry, type NewEntry, ownSidecar } from "../../store/writer.js";
import { filterOf } from "../../symbolize/fingerprints.js";
import type { EarlierEntries, StripPlan } from "../../write/strip-plan.js";
import type { WritableFolder } from "./writable-folder.js";

const MOST_SOURCES = 8;
const LONGEST_NAME = 1000;

export function buildNameOf({ build, store }: { build?: string; store?: string }): BuildName {
  if (build === undefined) return null;
  if (store === undefined) throw new SpirvError("cannot-write", 'the option "build" needs a store to write to');
  if (build.trim() === "" || build.length > LONGEST_NAME)
    throw new SpirvError("cannot-write", `a build's name has 1 to ${LONGEST_NAME} characters`);
  return build;
}

/** With `/` on every system. A container's module goes under its file, so that its own name is the last part. */
export function storedName(path: string, module: string | null): string {
  return [...pathParts(path), ...(module === null ? [] : [module])].join("/").slice(-LONGEST_NAME);
}

export function sourceNamesOf({ units }: SpirvModule): string[] {
  return [...new Set(units.flatMap(({ file }) => file?.slice(-LONGEST_NAME) ?? []))].slice(0, MOST_SOURCES);
}

/** `described` is the module with its debug info. */
function factsOf(shipped: Uint8Array, described: SpirvModule, debugId: string | null): NewEntry {
  return {
    hashes: hashesOfBytes(shipped),
    debugId,
    buildIdentifier: described.buildIdentifier?.slice(0, LONGEST_NAME) ?? null,
    aliases: [],
    names: [],
    sources: sourceNamesOf(described),
    filter: Buffer.from(filterOf(described.code)).toString("base64"),
  };
}

export function factsOfStored({ module, sidecar }: StoredModule, { engine, limits }: SyncOptions = {}): NewEntry {
  const [described] = decodeSync(module, { engine, limits, sidecar }).modules;
  return factsOf(module, described, described.debugId);
}

/** What a store holds of the modules that were stripped into it before. */
export function earlierIn(folder: WritableFolder): EarlierEntries {
  return ({ debugId }, hash) => {
    const sidecar = debugId && ownSidecar(folder, Buffer.from(hash()).toString("hex"));
    return sidecar ? parseSidecar(sidecar).entries : [];
  };
}

/** Adds each module of a file as a plan strips it. */
export function addStripped(
  folder: WritableFolder,
  plan: StripPlan,
  path: string,
  madeFrom: BigIntStats | null,
): StoreEntry[] {
  const isShared = (name: string | null): boolean => plan.modules.filter((each) => each.name === name).length > 1;
  return plan.modules.map(({ bytes, name, described, debugId, entry }, index) => {
    const facts = {
      ...factsOf(bytes, described, debugId),
      names: [storedName(path, isShared(name) ? `${index}/${name}` : name)],
    };
    return addEntry(folder, { module: bytes, sidecar: bareSidecar(entry()) }, facts, madeFrom);
  });
}
