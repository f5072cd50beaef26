import type { Hasher } from "../containers/found.js";
import { Sha256 } from "./sha256.js";

export const HASH_BYTES = 32;

export function hashOf(bytes: Uint8Array): Uint8Array {
  return new Sha256().update(bytes).digest();
}

/** The SHA-256 of a module. Zeros are held back until they prove not to be padding. */
export function createModuleHasher(): Hasher {
  const hash = new Sha256();
  let received = 0;
  const addZerosUpTo = (end: number): void => {
    while (hash.length < end) hash.update(new Uint8Array(Math.min(end - hash.length, 65536)));
  };
  return {
    update(bytes) {
      let end = bytes.length;
      while (end > 0 && bytes[end - 1] === 0) end--;
      if (end > 0) {
        addZerosUpTo(received);
        hash.update(bytes.subarray(0, end));
      }
      received += bytes.length;
    },
    digest(byteLength) {
      addZerosUpTo(byteLength);
      return hash.digest();
    },
  };
}
