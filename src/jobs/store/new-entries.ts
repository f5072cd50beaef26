// What goes into a store for each module.
import { toBase64 } from "@exodus/bytes/base64.js";
import { SpirvError } from "../../core/base/errors.js";
import { pathParts } from "../../core/sources/paths.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { SyncOptions } from "../../model/decode/options.js";
import type { SpirvModule } from "../../model/module.js";
import { hashesOfBytes } from "../../symbols/sidecar/module-hashes.js";
import type { BuildName } from "../../symbols/store/format.js";
import type { StoredModule } from "../../symbols/store/objects.js";
import type { NewEntry } from "../../symbols/store/writer.js";
import { filterOf } from "../symbolize/fingerprints.js";

const MOST_SOURCES = 8;
const LONGEST_NAME = 1000;

export function buildNameOf(build: string | undefined): BuildName {
  if (build === undefined) return null;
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
export function factsOf(shipped: Uint8Array, described: SpirvModule, debugId: string | null): NewEntry {
  return {
    hashes: hashesOfBytes(shipped),
    debugId,
    buildIdentifier: described.buildIdentifier?.slice(0, LONGEST_NAME) ?? null,
    aliases: [],
    names: [],
    sources: sourceNamesOf(described),
    filter: toBase64(filterOf(described.code)),
  };
}

export function factsOfStored({ module, sidecar }: StoredModule, { engine, limits }: SyncOptions = {}): NewEntry {
  const [described] = decodeSync(module, { engine, limits, sidecar }).modules;
  return factsOf(module, described, described.debugId);
}
