import { bytesToHex } from "@noble/hashes/utils.js";
import { createHash } from "../../../symbols/sidecar/hash.js";
import type { OpenFile } from "../../write/pieces.js";

const CHUNK_BYTES = 2 ** 20;

/** The SHA-256 of a whole model. That of its modules would not tell two exports that differ only in their weights. */
export function modelHash({ size, read }: Pick<OpenFile, "size" | "read">): string {
  const hash = createHash();
  for (let at = 0; at < size; at += CHUNK_BYTES) hash.update(read(at, Math.min(CHUNK_BYTES, size - at)));
  return bytesToHex(hash.digest());
}
