// What the main entry point's decodes share, whether or not they can wait.
import type { FoundModule, TableReaders } from "../../core/containers/found.js";
import { readSteps } from "../../core/containers/pte/steps.js";
import { readBindingNames } from "../../core/containers/vgf/names.js";
import { readWeightPlaces } from "../../core/containers/vgf/weights.js";
import { Session } from "../../core/driver/session.js";
import { createModuleHasher } from "../../symbols/sidecar/hash.js";
import { createFullHasher } from "../../symbols/sidecar/module-hashes.js";
import { SpirvModule } from "../module.js";
import type { DecodeOptions } from "./options.js";

const TABLES: TableReaders = { bindingNames: readBindingNames, weightPlaces: readWeightPlaces, steps: readSteps };

/** A sidecar is matched by one hash, and a store is asked by three. */
export function sessionFor(options: DecodeOptions): Session {
  const needsAll = options.hashes || options.store;
  const createHasher = needsAll ? createFullHasher : options.sidecar ? createModuleHasher : undefined;
  return new Session(options, { createHasher, tables: TABLES });
}

export function moduleOf(found: FoundModule, { limits }: Session, { modified }: DecodeOptions): SpirvModule {
  found.modified = modified;
  return new SpirvModule(found, limits.nesting);
}
