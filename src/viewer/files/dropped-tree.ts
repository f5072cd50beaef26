import { addTo, distinct } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import type { FileTree } from "../../jobs/profile/folders.js";
import type { Dropped } from "./drops.js";
import { bytesOf } from "./input-file.js";

export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const baseOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const notDroppedWith = (path: string): SpirvError =>
  new SpirvError("bad-run", `${path} was not dropped with it: drop the whole folder, or all its files at once`);

/** Dropped files, as a job sees a disk. The top folder is "". Only what has been loaded can be read. */
export class DroppedTree implements FileTree {
  readonly files: Map<string, File>;
  private readonly folders = new Map<string, string[]>();
  private readonly loaded = new Map<string, Uint8Array>();
  readonly parentOf = folderOf;

  constructor(dropped: Dropped[]) {
    this.files = new Map(dropped);
    for (const [path] of dropped)
      for (let each = path; each !== ""; each = folderOf(each)) addTo(this.folders, folderOf(each), baseOf(each));
  }

  async load(paths: string[]): Promise<void> {
    for (const path of paths) {
      const data = this.files.get(path);
      if (data) this.loaded.set(path, await bytesOf({ data }));
    }
  }

  namesIn(folder: string): string[] {
    return distinct(this.folders.get(folder) ?? []);
  }

  isFolder(path: string): boolean {
    return this.folders.has(path);
  }

  join(folder: string, name: string): string {
    return folder === "" ? name : `${folder}/${name}`;
  }

  read(path: string): Uint8Array {
    const bytes = this.loaded.get(path);
    if (!bytes) throw notDroppedWith(path);
    return bytes;
  }

  modifiedAt(path: string): number | undefined {
    return this.files.get(path)?.lastModified;
  }
}
