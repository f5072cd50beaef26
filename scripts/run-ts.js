// Runs a TypeScript program of this repository on Node 20. Usage: node scripts/run-ts.js FILE [ARGUMENTS…]
import { spawnSync } from "node:child_process";
import { buildSync } from "esbuild";

const [entry, ...rest] = process.argv.slice(2);
const outfile = `build/${entry.replaceAll("/", "-").replace(/\.ts$/, ".js")}`;
buildSync({
  entryPoints: [entry],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
process.exitCode = spawnSync(process.execPath, [outfile, ...rest], { stdio: "inherit" }).status ?? 1;
