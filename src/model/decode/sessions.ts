// What the main entry point's decodes share, whether or not they can wait.
import type { FoundModule } from "../../core/containers/found.js";
import { Session } from "../../core/driver/session.js";
import { createModuleHasher } from "../../symbols/sidecar/hash.js";
import { createFullHasher } from "../../symbols/sidecar/module-hashes.js";
import { SpirvModule } from "../module.js";
import type { DecodeOptions } from "./options.js";

/** A sidecar is matched by one hash, and a store is asked by three. */
export function sessionFor(options: DecodeOptions): Session {
  const needsAll = options.hashes || options.store;
  return new Session(options, needsAll ? createFullHasher : options.sidecar ? createModuleHasher : undefined);
}

export function moduleOf(found: FoundModule, { limits }: Session, { modified }: DecodeOptions): SpirvModule {
  found.modified = modified;
  return new SpirvModule(found, limits.nesting);
}
