import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { decodeText } from "../io/text-input.js";

/** Git and editors change line ends and encodings, and that moves no line. */
function* spellingsOf(bytes: Uint8Array): Generator<Uint8Array> {
  yield bytes;
  const { text } = decodeText(bytes);
  for (const end of ["\n", "\r\n"]) yield new TextEncoder().encode(text.replace(/\r?\n/g, end));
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
