// Builds dist/. Dependencies are bundled, so each entry point loads from a plain <script type="module">.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { minify } from "terser";
import { buildViewer } from "./build-viewer.js";
import { buildWasm } from "./build-wasm.js";
import { internalNames } from "./internal-names.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const COMMON = {
  bundle: true,
  target: "es2022",
  charset: "utf8",
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
};
const SUBPATHS = ["write", "reports", "node", "worker"];
const bundledFiles = new Set();

async function bundle(options) {
  const result = await build({ ...COMMON, ...options });
  for (const file of Object.keys(result.metafile.inputs)) bundledFiles.add(file);
  return result;
}

async function buildReader() {
  const { outputFiles, metafile } = await bundle({
    entryPoints: ["src/index.ts"],
    format: "esm",
    minify: true,
    write: false,
  });
  const others = SUBPATHS.map((name) => `dist/${name}.js`);
  const regex = new RegExp(`^(${internalNames("src/index.ts", Object.keys(metafile.inputs), others).join("|")})$`);
  const { code } = await minify(outputFiles[0].text, {
    module: true,
    ecma: 2020,
    compress: { passes: 2 },
    mangle: { properties: { regex } },
  });
  writeFileSync("dist/index.js", code);
}

/** The other entry points take the decoder and SpirvError from the first, so that there is one of each. */
const useReader = {
  name: "use-reader",
  setup({ onResolve }) {
    const shared = ["src/index.js", "src/spirv-error.js"].map((file) => resolve(file));
    onResolve({ filter: /^\./ }, ({ path, resolveDir }) =>
      shared.includes(resolve(resolveDir, path)) ? { path: "./index.js", external: true } : null,
    );
  },
};

async function buildSubpaths() {
  for (const name of SUBPATHS) {
    const platform = name === "node" ? "node" : "browser";
    await bundle({
      entryPoints: [`src/${name}/index.ts`],
      outfile: `dist/${name}.js`,
      format: "esm",
      platform,
      minifySyntax: true,
      plugins: [useReader],
    });
  }
}

/** CommonJS, since Node starts it several milliseconds sooner. */
async function buildCommand() {
  await bundle({
    entryPoints: { cli: "src/cli/bin.ts", "cli-main": "src/cli/main.ts", "cli-worker": "src/cli/survey/worker.ts" },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    platform: "node",
    charset: "ascii",
    minify: true,
    supported: { "dynamic-import": false },
    external: ["./cli-main.cjs"],
    define: { VERSION: JSON.stringify(version) },
  });
  chmodSync("dist/cli.cjs", 0o755);
  execFileSync(process.execPath, ["scripts/run-ts.js", "scripts/cache-command.ts"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
}

function writeNotices() {
  const folders = new Set(
    [...bundledFiles].map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]).filter(Boolean),
  );
  const notices = [...folders].sort().map((folder) => {
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(folder, licence), "utf8")}`;
  });
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n`));
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
await buildWasm();
await buildSubpaths();
await Promise.all([buildReader(), buildCommand(), buildViewer(bundle)]);
writeNotices();
execFileSync(
  process.execPath,
  [createRequire(import.meta.url).resolve("typescript/bin/tsc"), "-p", "tsconfig.types.json"],
  { stdio: "inherit" },
);
