// What the declarations let a user write, and what they refuse.
import { resolve } from "node:path";
import ts from "typescript";
import { beforeAll, expect, test } from "vitest";
import { scratch } from "../support/command.js";
import { installPacked } from "../support/install.js";
import { tool } from "../support/tools.js";

const path = scratch();
const ENTRIES = ["", "/lookup", "/instructions", "/store", "/reports", "/write", "/worker", "/node"];
const IMPORTS = ENTRIES.map((entry) => `import * as ${entry.slice(1) || "main"} from "spirv-debuginfo${entry}";`).join(
  "\n",
);
const COMMON = `${IMPORTS}
  declare const bytes: Uint8Array, module: main.SpirvModule, body: ReadableStream<Uint8Array>;
  const edit = write.editModule(module);`;

const PROGRAM = `${COMMON}
  const asLookup: lookup.LookupModule = module;
  body.pipeThrough(new lookup.DebugInfoStream({ totalBytes: 9 })).pipeThrough(new main.DebugInfoStream());
  await lookup.decode(fetch("https://example.com"), { signal: undefined, limits: { ids: undefined } });
  await main.decode("https://example.com", { sidecar: undefined, store: undefined, headers: undefined, onProgress: undefined });
  new main.DebugInfoStream({ onModule: undefined, totalBytes: undefined });
  await node.stripFile("a", "b", { store: undefined, build: undefined, module: undefined });
  module.find("a", { inlined: undefined });
  reports.profile(module, "", { skip: undefined, column: undefined });
  write.strip(bytes, { id: undefined });
  edit.after({ row: 3 }).add(instructions.instructionsOf(module).byId(5)?.op ?? "OpNop");
  // @ts-expect-error: an id is no row
  edit.after(5);
  // @ts-expect-error: a lookup's module has no find
  asLookup.find("a");
  ${["main.SpirvModule", "main.Model", "write.Editor", "instructions.Instruction", "instructions.Instructions"]
    .map((name) => `// @ts-expect-error: only the library makes one\nnew ${name}();`)
    .join("\n")}`;

beforeAll(() => void installPacked(path("")));

test.each([
  ["Node's types and no DOM", ["--lib", "es2022", "--types", "node"]],
  ["the DOM and Node's types", ["--lib", "es2022,dom", "--types", "node"]],
  ["only the DOM", ["--lib", "es2022,dom", "--types", "prismjs"], PROGRAM.replace(/^.*(\/node"|await node).*$/gm, "")],
])("a strict project with %s compiles, libraries and all", (_, flags, program = PROGRAM) => {
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  const words = [...strict, ...flags, "--typeRoots", resolve("node_modules/@types"), path("program.ts", program)];
  expect(tool(resolve("node_modules/.bin/tsc"), words, undefined, path("")).text).toBe("");
});

test.each(['edit.add("', 'edit.after({ row: 1 }).add("', 'module.lookup(1)?.op === "', 'instructions.opcodeNamed("'])(
  "an editor completes an opcode after %s",
  (start) => {
    const text = `${COMMON}\n${start}`;
    const file = path("typing.ts", `${text}"`);
    const service = ts.createLanguageService({
      ...ts.sys,
      useCaseSensitiveFileNames: () => true,
      getScriptFileNames: () => [file],
      getScriptVersion: () => "",
      getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? ""),
      getCompilationSettings: () => ({ module: ts.ModuleKind.NodeNext, strict: true, types: [] }),
      getDefaultLibFileName: ts.getDefaultLibFilePath,
    });
    expect(service.getCompletionsAtPosition(file, text.length, {})?.entries.map(({ name }) => name)).toContain(
      "OpFMul",
    );
  },
);
