import { blake3 } from "@noble/hashes/blake3.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { concat } from "../../core/base/bytes.js";
import { NO_BYTES } from "../../core/base/collections.js";
import type { Hasher } from "../../core/containers/found.js";
import { createHash, createModuleHasher, HASH_BYTES, type Hash } from "./hash.js";

/** The hashes by which tools name a module, in lowercase hex. Each is of its bytes as shipped, less any zero padding. */
export interface ModuleHashes {
  /** As `sha256sum` prints it. */
  sha256: string;
  /** Mesa's: in the names of its dumps, and as the shader module identifier. */
  blake3: string;
  /** Fossilize's, for a module that is created with no flags. */
  fossilize: string;
}

/** FNV-1 over a module's words, in two halves. The prime is 2⁴⁰ + 435. */
class FossilizeHash {
  private low = 0x84222325;
  private high = 0xcbf29ce4;
  /** The start of a word that a piece ended in. */
  private held: Uint8Array = NO_BYTES;

  update(piece: Uint8Array): void {
    const bytes = concat([this.held, piece]);
    for (const word of new Uint32Array(bytes.buffer, 0, bytes.length >> 2)) this.add(word);
    this.held = bytes.slice(bytes.length & ~3);
  }

  digest(): Uint8Array {
    // Fossilize goes on to the flags that the module was created with, which are 0.
    this.add(0);
    return new Uint8Array(Uint32Array.of(this.low, this.high).buffer).reverse();
  }

  private add(word: number): void {
    const { low, high } = this;
    const carry = ((low >>> 16) * 435 + (((low & 0xffff) * 435) >>> 16)) >>> 16;
    this.high = (Math.imul(high, 435) + (low << 8) + carry) | 0;
    this.low = Math.imul(low, 435) ^ word;
  }
}

/** Its digest is all three in a row, so it starts as a sidecar's does. */
export function createFullHasher(): Hasher {
  const hashes: Hash[] = [createHash(), blake3.create(), new FossilizeHash()];
  return createModuleHasher({
    update(bytes) {
      for (const hash of hashes) hash.update(bytes);
    },
    digest: () => concat(hashes.map((hash) => hash.digest())),
  });
}

/** Null unless the digest is a full hasher's. */
export function hashesIn(digest: Uint8Array | undefined): ModuleHashes | null {
  if (!digest || digest.length === HASH_BYTES) return null;
  const part = (from: number, to?: number): string => bytesToHex(digest.subarray(from, to));
  return { sha256: part(0, HASH_BYTES), blake3: part(HASH_BYTES, 2 * HASH_BYTES), fossilize: part(2 * HASH_BYTES) };
}

export function hashesOfBytes(module: Uint8Array): ModuleHashes {
  const hasher = createFullHasher();
  hasher.update(module);
  return hashesIn(hasher.digest(module.length)) as ModuleHashes;
}
