import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FileTree } from "../jobs/profile/folders.js";
import { fileError } from "./files.js";
import { modifiedAt } from "./same-file.js";
import { isFolder } from "./walk.js";

function reading<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

export const readWhole = (path: string): Uint8Array => reading(path, (each) => readFileSync(each));

export const DISK: FileTree = {
  namesIn: (folder) => reading(folder, (each) => readdirSync(each)),
  isFolder,
  join,
  parentOf: (path) => (/^\.\.?$/.test(basename(path)) ? join(path, "..") : dirname(path)),
  read: readWhole,
  modifiedAt,
};
