// File names come from the module, so nothing here trusts them to stay inside a folder.

import { lstatSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { matchSource, type OfferedFile } from "../core/sources/match.js";
import { pathParts } from "../core/sources/paths.js";
import type { SpirvModule } from "../model/module.js";
import { makeFolder, writeAtomically } from "./atomic-write.js";
import { fileError } from "./files.js";
import { expectApart } from "./same-file.js";
import { neededOutputs } from "./unedited.js";

const LARGEST_SOURCE = 2 ** 26;
const MOST_PARTS = 32;

/** Options for `sourcesUnder`. */
export interface SourceOptions {
  /** Told of a file that is not the one that was compiled, or may not be. */
  onWarning?: (message: string) => void;
  /** Told the path of each file that is looked at. */
  onRead?: (path: string) => void;
}

/**
 * Reads the files that a module names from under `root`, and from nowhere else, even through a link.
 * A name from another machine is matched by its trailing parts. Given the module, it passes over a file that a checksum rules out.
 */
export function sourcesUnder(
  root: string,
  options: SourceOptions = {},
): (file: string, module?: SpirvModule) => Uint8Array | null {
  let inside: string;
  try {
    inside = join(realpathSync(root), sep);
  } catch (cause) {
    throw fileError("read", root, cause);
  }
  const offer = (parts: string[]): OfferedFile[] => {
    try {
      const path = join(inside, ...parts);
      const real = realpathSync(path);
      const stats = real.startsWith(inside) ? statSync(real) : null;
      if (!stats?.isFile() || stats.size > LARGEST_SOURCE) return [];
      options.onRead?.(real);
      return [{ path, bytes: readFileSync(real), modified: stats.mtimeMs }];
    } catch {
      return [];
    }
  };
  return (name, module) => {
    const parts = pathParts(name).slice(-MOST_PARTS);
    const offered = new Map(parts.flatMap((_, first) => offer(parts.slice(first))).map((file) => [file.path, file]));
    const compiled = {
      sources: module?.sources ?? [],
      variables: module?.variables ?? [],
      generator: module?.generator ?? 0,
      modified: module?.parts.found.modified,
    };
    const { file, warning } = matchSource(name, compiled, [...offered.values()]);
    if (warning) options.onWarning?.(warning);
    return file?.bytes ?? null;
  };
}

function safeParts(file: string): string[] {
  const parts = pathParts(file)
    .filter((part) => part !== "..")
    .slice(-MOST_PARTS)
    .map((part) =>
      Array.from(part.replace(/[\p{Cc}<>:"|?*]|[. ]$/gu, "_").replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, "_$1"))
        .slice(-60)
        .join(""),
    );
  return parts.length > 0 ? parts : ["unnamed"];
}

/** Writes sources under `folder`, and gives the path of each. Names that would collide get a number. */
export async function writeSources(
  sources: {
    /** Its name in the module. */
    file: string;
    /** What to write. `extractSources` gives the bytes as they were embedded. */
    text: string | Uint8Array;
  }[],
  folder: string,
  {
    force = false,
    inputs = [],
  }: {
    /** Replace files that differ. Without it, one such file stops all from being written. */
    force?: boolean;
    /** The files that the sources came from, which are never replaced. If one is private, so are the sources. */
    inputs?: string[];
  } = {},
): Promise<string[]> {
  const taken = new Map<string, "file" | "folder">();
  const suffixes = new Map<string, number>();
  const claim = (parent: string, name: string, kind: "file" | "folder"): string => {
    const base = join(parent, name);
    for (let number = suffixes.get(base + kind) ?? 1; ; number++) {
      const path = number === 1 ? base : `${base}~${number}`;
      const claimed = taken.get(path.toLowerCase());
      const existing = lstatSync(path, { throwIfNoEntry: false });
      // A link is not a folder, so none is ever followed.
      if (
        claimed === "file" ||
        (claimed && kind === "file") ||
        (existing && existing.isDirectory() !== (kind === "folder"))
      )
        continue;
      if (kind === "folder" && !existing) mkdirSync(path);
      taken.set(path.toLowerCase(), kind);
      suffixes.set(base + kind, number);
      return path;
    }
  };
  try {
    makeFolder(folder);
    const outputs = sources.map(({ file, text }) => ({
      path: safeParts(file).reduce(
        (parent, name, at, all) => claim(parent, name, at === all.length - 1 ? "file" : "folder"),
        folder,
      ),
      chunks: [typeof text === "string" ? new TextEncoder().encode(text) : text],
      replaceLink: true,
      secrets: inputs,
    }));
    expectApart(
      outputs.map(({ path }) => path),
      inputs,
    );
    await writeAtomically(neededOutputs(outputs, force, "the embedded source"));
    return outputs.map(({ path }) => path);
  } catch (cause) {
    throw fileError("write", folder, cause);
  }
}
