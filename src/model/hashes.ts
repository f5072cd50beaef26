import { hashesIn, type ModuleHashes } from "../sidecar/module-hashes.js";
import type { SpirvModule } from "./module.js";

/** Null unless the module is whole, and was decoded with the option `hashes` or `store`. */
export function hashesOf(module: SpirvModule): ModuleHashes | null {
  return module.partial ? null : hashesIn(module.parts.found.hash);
}
