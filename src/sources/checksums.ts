import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const [LF, CR] = [10, 13];

/** Git changes line ends from one system to another, and that moves no line. */
function* spellingsOf(bytes: Uint8Array): Generator<Uint8Array> {
  yield bytes;
  const unix = bytes.filter((byte, at) => byte !== CR || bytes[at + 1] !== LF);
  yield unix;
  const windows = new Uint8Array(2 * unix.length);
  let length = 0;
  for (const byte of unix) {
    if (byte === LF) windows[length++] = CR;
    windows[length++] = byte;
  }
  yield windows.subarray(0, length);
}

/** Whether a file is the one that a checksum such as "MD5:02a5…" was taken of; null if there is none that we know. */
export function hasChecksum(bytes: Uint8Array, checksum: string | null): boolean | null {
  const [kind, digits] = checksum?.toLowerCase().split(":") ?? [];
  const hash = kind === "md5" ? md5 : kind === "sha1" ? sha1 : kind === "sha256" ? sha256 : undefined;
  if (!hash) return null;
  for (const spelling of spellingsOf(bytes)) if (bytesToHex(hash(spelling)) === digits) return true;
  return false;
}

export const changedSource = (path: string, checksum: string | null): string =>
  `${path} is not the text that was compiled, since the module has another ${checksum?.split(":")[0]} for it`;
