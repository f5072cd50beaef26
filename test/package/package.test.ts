// The package as users get it, installed outside the checkout.
import { cpSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { bundledWhole } from "../support/bundles.js";
import { scratch } from "../support/command.js";
import { install, installPacked } from "../support/install.js";
import { bytesIn } from "../support/stores.js";
import { mustRun, tool } from "../support/tools.js";

const path = scratch();
const MODEL = resolve("examples/tiny-net.vgf");
let tarball: string;

const PROGRAM = `
  import { readFileSync } from "node:fs";
  import { decodeSync, type Location, SpirvError } from "spirv-debuginfo";
  import { decodeFile } from "spirv-debuginfo/node";
  import { coverage } from "spirv-debuginfo/reports";
  import { packModel, unpackModel } from "spirv-debuginfo/worker";
  import { annotate, strip } from "spirv-debuginfo/write";

  const { bytes, sidecar } = strip(readFileSync(process.argv[2]));
  const location: Location | undefined = decodeSync(bytes, { sidecar }).modules[0].lookup(59);
  const [module] = unpackModel(packModel(await decodeFile(process.argv[2])).message).modules;
  // @ts-expect-error: an id is a number, so the types are not "any"
  module.lookup("59");
  let typed = false;
  try { annotate(bytes, { graphs: [{ id: 1, name: "" }] }); } catch (error) { typed = error instanceof SpirvError; }
  console.log(location?.line, coverage(module).operators.percent, typed);`;

const COMMON_PROGRAM = `
  import { readFileSync } from "node:fs";
  import { decodeSync } from "spirv-debuginfo";
  import { instructionsOf } from "spirv-debuginfo/instructions";
  import { disassemble } from "spirv-debuginfo/reports";
  import { openStore, SymbolStore } from "spirv-debuginfo/store";
  import { addUnits, extractModules, strip } from "spirv-debuginfo/write";

  const file = readFileSync(process.argv[2]);
  const [first] = decodeSync(file).modules;
  const { bytes, sidecar } = strip(file);
  const blob = new Blob([bytes, sidecar, addUnits(file, []), ...extractModules(file), ...disassemble(first)]);
  console.log(\`\${instructionsOf(first).byId(59)?.op} \${blob.size > file.length && openStore("http://127.0.0.1/") instanceof SymbolStore}\`);`;

beforeAll(() => {
  tarball = installPacked(path("packed"));
  // What git would have, including work that is not committed yet.
  for (const file of mustRun("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    .text.split("\0")
    .filter(Boolean))
    cpSync(file, path(`repo/${file}`));
  for (const words of ["init -q", "add -A", "-c user.name=test -c user.email=test@localhost commit -qm test"])
    mustRun("git", words.split(" "), undefined, path("repo"));
  install(path("git"), `git+${pathToFileURL(path("repo"))}`);
});

describe.each(["packed", "git"])("installed from %s", (folder) => {
  test("the command works", () => {
    const command = path(`${folder}/node_modules/.bin/spirv-debuginfo`);
    expect(mustRun(command, ["lookup", MODEL, "59"]).text).toContain("layer tiny/block_1/Conv2D_a");
    expect(mustRun(command, ["check", resolve("examples"), "--jobs", "2"]).text).toContain("ripple.spv: ok");
    expect(mustRun(command, ["view", MODEL, "-o", "-"]).text).toContain('id="preload"');
  });

  test("every entry point imports, with types", () => {
    const flags = [
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--types",
      "node",
      "--typeRoots",
      resolve("node_modules/@types"),
    ];
    mustRun(
      resolve("node_modules/.bin/tsc"),
      [...flags, path(`${folder}/program.ts`, PROGRAM)],
      undefined,
      path(folder),
    );
    expect(mustRun(process.execPath, [path(`${folder}/program.js`), MODEL]).text.replace(/\p{Cc}\[\d+m/gu, "")).toBe(
      "11 100 true\n",
    );
  });

  test.each(["node16", "nodenext"])("a .cts file imports it under %s, and its results are BlobParts", (module) => {
    const flags = ["--strict", "--module", module, "--target", "es2022", "--types", "node"];
    const file = path(`${folder}/common.cts`, COMMON_PROGRAM);
    mustRun(
      resolve("node_modules/.bin/tsc"),
      [...flags, "--typeRoots", resolve("node_modules/@types"), file],
      undefined,
      path(folder),
    );
    // Once as this Node loads it, and once as one that cannot require an ES module.
    for (const node of [[], ["--no-experimental-require-module"]])
      expect(mustRun(process.execPath, [...node, path(`${folder}/common.cjs`), MODEL]).text).toBe("CONV2D true\n");
  });
});

const bundled = (program: string) => bundledWhole(program, path("packed"));

test("the main entry point is at most 128 KiB gzipped, with Wasm, and loads nothing later", () => {
  const code = bundled('export * from "spirv-debuginfo";');
  expect(gzipSync(code).length).toBeLessThanOrEqual(128 * 1024);
  // A service worker forbids import().
  expect([code.includes("WebAssembly"), code.includes("import(")]).toEqual([true, false]);
});

test("the loader's entry point is at most 48 KiB gzipped, with Wasm, and is two files without a bundler", () => {
  const code = bundled('export * from "spirv-debuginfo/lookup";');
  expect(gzipSync(code).length).toBeLessThanOrEqual(48 * 1024);
  expect([code.includes("WebAssembly"), code.includes("import(")]).toEqual([true, false]);
  const importsOf = (file: string) => readFileSync(`dist/${file}`, "utf8").match(/(?<= from ")[^"]*(?=";$)/gm);
  expect([importsOf("lookup.js"), importsOf("chunks/core.js")]).toEqual([["./chunks/core.js"], null]);
});

test("the package is under 9 MB, and it and a saved page carry the licences", () => {
  const files = ["dist", "docs", "examples"].map(bytesIn);
  expect(files[0] + files[1] + files[2]).toBeLessThan(9e6);
  const page = mustRun(path("packed/node_modules/.bin/spirv-debuginfo"), ["view", MODEL, "-o", "-"]).text;
  for (const text of [page, readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8")])
    for (const notice of [/Khronos Group Inc.*Permission is hereby granted/s, /^@noble\/hashes$/m, /^d3-zoom$/m])
      expect(text).toMatch(notice);
});

test("a stack trace names our functions", () => {
  const program = 'import { decodeSync } from "spirv-debuginfo"; decodeSync(new Uint8Array(0));';
  expect(tool(process.execPath, [path("packed/fails.js", program)]).log).toMatch(/at explainUnknown /);
});

test("publint passes", () =>
  expect(tool("node_modules/.bin/publint", ["run", tarball, "--strict"])).toMatchObject({ ok: true }));

test("are-the-types-wrong passes", () => expect(tool("node_modules/.bin/attw", [tarball])).toMatchObject({ ok: true }));
