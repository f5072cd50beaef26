import { createReadStream, fstatSync, readFileSync, statSync } from "node:fs";
import { gunzipText } from "../core/io/gunzip-all.js";
import { expectTextSize } from "../core/io/text-input.js";
import { fileError } from "../node/files.js";

async function readBytes(path: string): Promise<Uint8Array> {
  try {
    const stats = path === "-" ? fstatSync(0) : statSync(path);
    expectTextSize(stats.size);
    if (path !== "-" && stats.isFile()) return readFileSync(path);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      expectTextSize(size);
    }
    return Buffer.concat(chunks);
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

/** The bytes of a small text file, or of standard input for "-". It may be gzipped. */
export async function readTextFile(path: string): Promise<Uint8Array> {
  return gunzipText(await readBytes(path));
}
