// Builds dist/. Libraries are bundled, so each entry point loads from a plain <script type="module">.
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "rolldown";
import { buildViewer } from "./build-viewer.js";
import { buildWasm } from "./build-wasm.js";
import { noticesFor } from "./notices.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const LIBRARY = {
  ...Object.fromEntries(readdirSync("src/entry").map((file) => [file.replace(".ts", ""), `src/entry/${file}`])),
  node: "src/node/index.ts",
};
const COMMAND = { cli: "src/cli/bin.ts", "cli-worker": "src/cli/threads/worker.ts" };

const COMMONJS = { format: "cjs", entryFileNames: "[name].cjs", dynamicImportInCjs: false };

/** The entry points share chunks, so there is one of each class. Gives the files that went in. */
async function bundle(input, output, write = true) {
  const result = await build({
    input,
    write,
    preserveEntrySignatures: "allow-extension",
    platform: "browser",
    // The command gains from a late import even where a library entry point has the same code at hand.
    // zip.js reads import.meta only to find its workers, which are turned off.
    checks: { ineffectiveDynamicImport: false, emptyImportMeta: false },
    external: [/^node:/],
    transform: { target: "es2022", define: { VERSION: JSON.stringify(version) } },
    output: { dir: "dist", comments: { jsdoc: false, legal: false }, ...output },
  });
  return result.output.flatMap((chunk) => chunk.moduleIds ?? []);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
await buildWasm();
// All that a lookup needs is one chunk, so that a loader fetches two files and none of the rest.
const core = new Set(await bundle(LIBRARY.lookup, { format: "esm" }, false));
const codeSplitting = {
  includeDependenciesRecursively: false,
  groups: [{ name: "core", test: (id) => core.has(id) && !id.endsWith("lookup.ts") }],
};
/** The files that some need at once, and not by a late import. */
async function neededBy(...files) {
  const ids = new Set(files.map((file) => resolve(file)));
  const follow = {
    name: "follow-imports",
    buildEnd() {
      for (const id of ids) for (const each of this.getModuleInfo(id)?.importedIds ?? []) ids.add(each);
    },
  };
  await build({
    input: files,
    write: false,
    external: [/^node:/],
    platform: "browser",
    logLevel: "silent",
    plugins: [follow],
  });
  return ids;
}
// Each file costs the command time to start. So the decoder is two: what `check` and `strip` of a folder need too, and the rest.
const decoder = await neededBy("src/node/decode-file.ts");
const light = await neededBy("src/cli/commands/survey.ts", "src/node/strip-many.ts");
const start = await neededBy("src/cli/main.ts");
const commandSplitting = {
  includeDependenciesRecursively: false,
  groups: [
    { name: "start", test: (id) => start.has(id) },
    { name: "passes", test: (id) => decoder.has(id) && light.has(id) },
    { name: "decoder", test: (id) => decoder.has(id) },
  ],
};
const inputs = await Promise.all([
  bundle(LIBRARY, { format: "esm", chunkFileNames: "chunks/[name].js", codeSplitting }),
  bundle(LIBRARY, { ...COMMONJS, chunkFileNames: "chunks/[name].cjs", codeSplitting }),
  // The command is CommonJS, which Node starts sooner. It has chunks of its own, with none of the code that only the library uses.
  bundle(COMMAND, { ...COMMONJS, chunkFileNames: "command/[name].cjs", codeSplitting: commandSplitting }),
  buildViewer(),
]);
chmodSync("dist/cli.cjs", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(inputs.flat()));
if (!process.argv.includes("--no-types")) (await import("./build-types.js")).buildTypes(Object.values(LIBRARY));
