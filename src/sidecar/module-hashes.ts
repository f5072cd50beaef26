import { bytesToHex } from "@noble/hashes/utils.js";
import { concat } from "../base/bytes.js";
import type { Hasher } from "../containers/found.js";
import { DriverHashes } from "../scan/digest.js";
import type { EngineName } from "../scan/kernel.js";
import { createHash, createModuleHasher, HASH_BYTES } from "./hash.js";

/** The hashes by which tools name a module, in lowercase hex. Each is of its bytes as shipped, less any zero padding. */
export interface ModuleHashes {
  /** As `sha256sum` prints it. */
  sha256: string;
  /** Mesa's: in the names of its dumps, and as the shader module identifier. */
  blake3: string;
  /** Fossilize's, for a module that is created with no flags. */
  fossilize: string;
}

/** Its digest is all three in a row, so it starts as a sidecar's does. */
export function createFullHasher(engine: EngineName): Hasher {
  const [sha256, others] = [createHash(), new DriverHashes(engine)];
  return createModuleHasher({
    update(bytes) {
      sha256.update(bytes);
      others.update(bytes);
    },
    digest: () => concat([sha256.digest(), ...Object.values(others.digest())]),
  });
}

/** Null unless the digest is a full hasher's. */
export function hashesIn(digest: Uint8Array | undefined): ModuleHashes | null {
  if (!digest || digest.length === HASH_BYTES) return null;
  const part = (from: number, to?: number): string => bytesToHex(digest.subarray(from, to));
  return { sha256: part(0, HASH_BYTES), blake3: part(HASH_BYTES, 2 * HASH_BYTES), fossilize: part(2 * HASH_BYTES) };
}

export function hashesOfBytes(module: Uint8Array, engine: EngineName): ModuleHashes {
  const hasher = createFullHasher(engine);
  hasher.update(module);
  return hashesIn(hasher.digest(module.length)) as ModuleHashes;
}
