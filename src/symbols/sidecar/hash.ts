import { sha256 } from "@noble/hashes/sha2.js";
import type { Hasher } from "../../core/containers/found.js";

export const HASH_BYTES = 32;

export interface Hash {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
}

/** Node's own is ten times as fast. A browser's cannot be called synchronously. */
export function createHash(): Hash {
  return globalThis.process?.getBuiltinModule?.("node:crypto").createHash("sha256") ?? sha256.create();
}

export function hashOf(bytes: Uint8Array): Uint8Array {
  const hash = createHash();
  hash.update(bytes);
  return hash.digest();
}

/** By default, the SHA-256 of a module. Zeros are held back until they prove not to be padding. */
export function createModuleHasher(hash: Hash = createHash()): Hasher {
  let hashed = 0;
  let received = 0;
  const add = (bytes: Uint8Array): void => {
    hash.update(bytes);
    hashed += bytes.length;
  };
  const addZerosUpTo = (end: number): void => {
    while (hashed < end) add(new Uint8Array(Math.min(end - hashed, 65536)));
  };
  return {
    update(bytes) {
      let end = bytes.length;
      while (end > 0 && bytes[end - 1] === 0) end--;
      if (end > 0) {
        addZerosUpTo(received);
        add(bytes.subarray(0, end));
      }
      received += bytes.length;
    },
    digest(byteLength) {
      addZerosUpTo(byteLength);
      return hash.digest();
    },
  };
}
