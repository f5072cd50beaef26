import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** A cache fits only the V8 that made it. */
export function cachePath(folder: string): string {
  return `${folder}/cli-main.${process.arch}-${process.versions.v8}.cache`;
}

/** Loads the bundled command as `require` would, but from compiled code if given some. */
export function loadCommand(
  folder: string,
  load: NodeJS.Require,
  cachedData?: Buffer,
): { exports: typeof import("./main.js"); script: Script } {
  const filename = `${folder}/cli-main.cjs`;
  const script = new Script(`(function (module, require, __dirname) {${readFileSync(filename, "latin1")}\n})`, {
    filename,
    cachedData,
  });
  const module = { exports: {} as typeof import("./main.js") };
  script.runInThisContext()(module, load, folder);
  return { exports: module.exports, script };
}
