import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mustRun } from "./tools.js";

/** Makes `folder` a project that depends on `specifier`. */
export function install(folder: string, specifier: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{"private": true, "type": "module"}');
  mustRun("npm", ["install", "--no-audit", "--no-fund", specifier], undefined, folder);
}

/** Packs the package as it is built now, and installs it in `folder`. Gives the tarball's path. */
export function installPacked(folder: string): string {
  // From a copy without scripts, since packing would rebuild dist/ under the other tests.
  const copy = join(folder, "to-pack");
  const { scripts: _, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of ["dist", "docs", "README.md", "LICENSE", "NOTICE"])
    cpSync(name, join(copy, name), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest));
  const tarball = join(copy, mustRun("npm", ["pack", "--silent"], undefined, copy).text.trim());
  install(folder, tarball);
  return tarball;
}
