// Builds dist/. Libraries are bundled, so each entry point loads from a plain <script type="module">.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "rolldown";
import { buildViewer } from "./build-viewer.js";
import { buildWasm } from "./build-wasm.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const LIBRARY = {
  ...Object.fromEntries(readdirSync("src/entry").map((file) => [file.replace(".ts", ""), `src/entry/${file}`])),
  node: "src/node/index.ts",
};
const COMMAND = { cli: "src/cli/bin.ts", "cli-worker": "src/cli/threads/worker.ts" };

const COMMONJS = { format: "cjs", entryFileNames: "[name].cjs", dynamicImportInCjs: false };

/** The entry points share chunks, so there is one of each class. Gives the files that went in. */
async function bundle(input, output) {
  const result = await build({
    input,
    platform: "browser",
    // The command gains from a late import even where a library entry point has the same code at hand.
    // zip.js reads import.meta only to find its workers, which are turned off.
    checks: { ineffectiveDynamicImport: false, emptyImportMeta: false },
    external: [/^node:/],
    transform: { target: "es2022", define: { VERSION: JSON.stringify(version) } },
    output: { dir: "dist", sourcemap: true, comments: { jsdoc: false, legal: false }, ...output },
  });
  return result.output.flatMap((chunk) => chunk.moduleIds ?? []);
}

/** TypeScript takes a declaration's module format from the nearest package.json, so `require` needs a copy. */
function writeTypes() {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", "tsconfig.types.json"], { stdio: "inherit" });
  cpSync("dist/types", "dist/types-cjs", { recursive: true });
  writeFileSync("dist/types-cjs/package.json", '{ "type": "commonjs" }\n');
}

function writeNotices(files) {
  const folders = new Set(
    files.map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0]).filter(Boolean),
  );
  const notices = new Map();
  for (const folder of folders) {
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    notices.set(folder.replace(/.*node_modules\//, ""), readFileSync(join(folder, licence), "utf8"));
  }
  const texts = [...notices.keys()].sort().map((name) => `${name}\n\n${notices.get(name)}`);
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", texts.join(`\n${"-".repeat(80)}\n`));
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
await buildWasm();
const inputs = await Promise.all([
  bundle(LIBRARY, {
    format: "esm",
    chunkFileNames: "chunks/[name].js",
  }),
  bundle(LIBRARY, { ...COMMONJS, chunkFileNames: "chunks/[name].cjs" }),
  // The command is CommonJS, which Node starts sooner. It has chunks of its own, with none of the code that only the library uses.
  bundle(COMMAND, { ...COMMONJS, chunkFileNames: "command/[name].cjs" }),
  buildViewer(),
]);
chmodSync("dist/cli.cjs", 0o755);
writeNotices(inputs.flat());
if (!process.argv.includes("--no-types")) writeTypes();
