import { readFileSync } from "node:fs";
import { fileError } from "../node/files.js";

/** The bytes of a small text file, or of standard input for "-". */
export async function readTextFile(path: string): Promise<Uint8Array> {
  try {
    return path === "-" ? Buffer.concat(await process.stdin.toArray()) : readFileSync(path);
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}
