// Most of a build's files are small, and fresh memory for each would cost more than reading it does.
import { type BigIntStats, closeSync, openSync, readSync } from "node:fs";
import { formatOf } from "../core/containers/formats.js";
import { fileError } from "./files.js";
import { statsOf } from "./same-file.js";

const LARGEST_FILE = 2 ** 22;

/** Reads one file after another, whole, into the same buffer. It makes `check` of a folder 1.3 times as fast. */
export class SmallFiles {
  private readonly room = new Uint8Array(LARGEST_FILE);

  /** The bytes hold until the next call. Null for anything but a small, regular file that starts as a module or container. */
  read(path: string): { bytes: Uint8Array; stats: BigIntStats } | null {
    const stats = statsOf(path);
    if (!stats?.isFile() || stats.size >= LARGEST_FILE) return null;
    try {
      const bytes = this.fillFrom(path);
      return bytes.length < LARGEST_FILE && formatOf(bytes) ? { bytes, stats } : null;
    } catch (cause) {
      throw fileError("read", path, cause);
    }
  }

  /** To its end, since a build may have replaced it since it was measured. */
  private fillFrom(path: string): Uint8Array {
    const descriptor = openSync(path, "r");
    try {
      let filled = 0;
      for (let count = 1; count > 0 && filled < LARGEST_FILE; filled += count)
        count = readSync(descriptor, this.room, filled, LARGEST_FILE - filled, filled);
      return this.room.subarray(0, filled);
    } finally {
      closeSync(descriptor);
    }
  }
}
