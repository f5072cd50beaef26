// Finds a module's sources in the repository. A compiler records each path from wherever it was run.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { addTo, cached } from "../core/base/collections.js";
import { decodeText } from "../core/io/text-input.js";
import { isAbsoluteName, pathKey, pathParts, sharedEnd } from "../core/sources/paths.js";
import { splitLines } from "../core/sources/source-lines.js";
import { decodeSync } from "../model/decode/decode-sync.js";
import { isInside } from "./walk.js";

/** A module, by its file and its index there. */
interface ModulePlace {
  path: string;
  module: number;
}

function rootAbove(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder) return start;
  }
}

function listByName(folder: string, files = new Map<string, string[]>()): Map<string, string[]> {
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.name === ".git" || entry.name === "node_modules") continue;
      if (entry.isDirectory()) listByName(join(folder, entry.name), files);
      else addTo(files, entry.name, join(folder, entry.name));
    }
  } catch {
    // Nothing in a folder that cannot be read can be shown.
  }
  return files;
}

/** Those of some files whose lines are the ones that a module embeds for `name`. */
function withEmbeddedText(files: string[], name: string, { path, module }: ModulePlace): string[] {
  try {
    const compiled = decodeSync(readFileSync(path)).modules[module];
    const isCompiled = (line: string, at: number): boolean => (compiled.sourceLine(name, at + 1) ?? "") === line;
    return files.filter((file) => {
      const lines = splitLines(decodeText(readFileSync(file)).text);
      return lines.some(Boolean) && lines.every(isCompiled);
    });
  } catch {
    return [];
  }
}

/** The repository that the working folder is in, or else that folder. */
export class Repository {
  private readonly root = rootAbove(process.cwd());
  private readonly found = new Map<string, string | null>();
  private byName?: Map<string, string[]>;

  /** For a path from the working folder. One outside the repository stays absolute. */
  pathOf(path: string): string {
    return isInside(resolve(path), this.root) ? relative(this.root, path) : resolve(path);
  }

  /** Null if several files could be the source. A name that fits none is kept. */
  sourceOf(name: string, recordedIn: ModulePlace): string | null {
    return cached(this.found, JSON.stringify([name, recordedIn.path, recordedIn.module]), () => {
      if (isAbsolute(name) && isInside(resolve(name), this.root)) return this.pathOf(name);
      const files = this.filesEndingAs(name);
      if (files.length === 0) return name;
      // That a system's header has the name of a file at the repository's root says too little.
      const isSure = files.length === 1 && (!isAbsoluteName(name) || sharedEnd(name, this.pathOf(files[0])) > 1);
      const fits = isSure ? files : withEmbeddedText(files, name, recordedIn);
      // A build folder may hold a copy of the file that the name leads to from the root.
      const paths = fits.map((file) => this.pathOf(file));
      return paths.length === 1 ? paths[0] : (paths.find((path) => pathKey(path) === pathKey(name)) ?? null);
    });
  }

  /** A path from another machine starts with that machine's checkout, so there it is the repository's path that must fit whole. */
  private filesEndingAs(name: string): string[] {
    this.byName ??= listByName(this.root);
    return (this.byName.get(pathParts(name).at(-1) ?? "") ?? []).filter(
      (file) => sharedEnd(name, file) >= pathParts(pathKey(isAbsoluteName(name) ? this.pathOf(file) : name)).length,
    );
  }
}
