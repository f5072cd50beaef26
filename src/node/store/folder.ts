// A symbol store on disk. A link inside one is never followed, so nothing in it leads outside.
import {
  type BigIntStats,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
} from "node:fs";
import { posix } from "node:path";
import { damaged } from "../../symbols/store/format.js";
import { fileError } from "../files.js";

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export class StoreFolder {
  protected readonly folders = new Set(["."]);

  constructor(readonly location: string) {}

  pathOf(path: string): string {
    return `${this.location}/${path}`;
  }

  has(folder: string): boolean {
    if (this.folders.has(folder)) return true;
    const stats = this.has(posix.dirname(folder)) && lstatSync(this.pathOf(folder), { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) throw damaged(this.location, folder, "is not a plain folder");
    if (stats) this.folders.add(folder);
    return !!stats;
  }

  names(folder: string): string[] {
    try {
      return this.has(folder) ? readdirSync(this.pathOf(folder)) : [];
    } catch (cause) {
      if (codeOf(cause) === "ENOENT") return [];
      throw fileError("read", this.pathOf(folder), cause);
    }
  }

  /** Null if there is no such file. Its bytes are empty if there are more than `mostBytes`. */
  read(path: string, mostBytes: number): { bytes: Uint8Array; stats: BigIntStats } | null {
    let descriptor: number | undefined;
    try {
      // Most paths that are asked for are not there, and a failed open costs far more than this.
      if (!this.has(posix.dirname(path)) || !lstatSync(this.pathOf(path), { throwIfNoEntry: false })) return null;
      // Opening a pipe would wait for a writer.
      descriptor = openSync(this.pathOf(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      const stats = fstatSync(descriptor, { bigint: true });
      if (!stats.isFile()) throw damaged(this.location, path, "is not a plain file");
      return { bytes: stats.size > mostBytes ? new Uint8Array(0) : readFileSync(descriptor), stats };
    } catch (cause) {
      if (codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR") return null;
      throw codeOf(cause) === "ELOOP"
        ? damaged(this.location, path, "is a link")
        : fileError("read", this.pathOf(path), cause);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}
