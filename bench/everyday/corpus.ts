// Somebody's own modules, for the benchmark's first table.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import { decodeSync, SpirvError } from "spirv-debuginfo";
import { strip } from "spirv-debuginfo/write";
import { isInside } from "../../src/node/walk.js";
import { OPTIMIZER_FLAGS } from "../spirv-tools.js";

const COPIES = "build/corpus";

export function modulesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".spv"))
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** Null if both sides can strip it. */
function refusalOf(file: string): string | null {
  try {
    const bytes = readFileSync(file);
    if (decodeSync(bytes).modules[0]?.debugId) return "it has been stripped already";
    strip(bytes);
  } catch (error) {
    if (error instanceof SpirvError) return error.message;
    throw error;
  }
  return spawnSync("spirv-opt", [...OPTIMIZER_FLAGS, file, "-o", devNull]).status === 0 ? null : "spirv-opt refuses it";
}

/** A folder with a copy of each module that both sides can strip, so that they do the same job. It names the others. */
export function copyCorpus(folder: string): string {
  if (isInside(resolve(COPIES), resolve(folder)) || isInside(resolve(folder), resolve(COPIES)))
    throw new Error(`the corpus is copied to ${COPIES}, so give a folder that is apart from that`);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder`);
  rmSync(COPIES, { recursive: true, force: true });
  mkdirSync(COPIES, { recursive: true });
  for (const [at, file] of modulesUnder(folder).entries()) {
    const refusal = refusalOf(file);
    if (refusal) process.stderr.write(`left out ${JSON.stringify(file)}: ${refusal}\n`);
    else copyFileSync(file, join(COPIES, `${at}.spv`));
  }
  if (readdirSync(COPIES).length === 0) throw new Error(`${folder} has no .spv file that both sides can strip`);
  return COPIES;
}
