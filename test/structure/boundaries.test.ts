// The rules of docs/architecture.md, read from the source with TypeScript's own checker.
import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const LAYERS = [
  "core/base core/grammar",
  "core/io",
  "core/scan",
  "core/containers",
  "core/code",
  "core/sources",
  "core/graph core/shader",
  "core/driver core/lookup",
  "symbols/sidecar symbols/store",
  "model/find model/check",
  "model model/decode",
  "jobs/text jobs/edit",
  "jobs/disassemble jobs/diff jobs/size jobs/profile jobs/export jobs/symbolize jobs/write jobs/probe jobs/compare",
  "jobs/store jobs/program jobs/view",
  "entry",
  "node",
  "cli viewer",
].map((row) => row.split(" "));
const ENTRY_POINTS = [...readdirSync("src/entry").map((file) => `entry/${file}`), "node/index.ts"];

const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile("tsconfig.json", ts.sys.readFile).config,
  ts.sys,
  resolve("."),
);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const nameOf = (path: string) => relative("src", path).replaceAll("\\", "/");
const folderOf = (path: string) => /^(?:(?:core|symbols|model|jobs)\/(?=\w+\/))?\w+/.exec(nameOf(path))?.[0];
const layerOf = (path: string) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));
const files = program.getSourceFiles().filter(({ fileName }) => config.fileNames.includes(fileName));
const isInternal = (symbol?: ts.Symbol) => !!symbol?.getJsDocTags().some(({ name }) => name === "internal");

const imports = files.flatMap(({ fileName, text }) =>
  ts
    .preProcessFile(text)
    .importedFiles.filter((each) => each.fileName.startsWith("."))
    .map((each) => ({ from: fileName, to: resolve(fileName, "..", each.fileName.replace(/\.js$/, ".ts")) })),
);

/** Leaves only the edges that are in a cycle, or between two. */
function inCycles(edges: string[][]) {
  const [sources, targets] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
  const rest = edges.filter(([from, to]) => from !== to && targets.has(from) && sources.has(to));
  return rest.length < edges.length ? inCycles(rest) : [...new Set(rest.map((edge) => edge.join(" > ")))];
}

test("each folder imports only from its own row and those before it", () => {
  const faults = imports.filter(({ from, to }) => layerOf(from) < 0 || layerOf(to) > layerOf(from));
  expect(imports.length).toBeGreaterThan(100);
  expect(faults.map(({ from, to }) => `${nameOf(from)} imports ${nameOf(to)}`)).toEqual([]);
});

test("no folders, and no files, import each other in a cycle", () => {
  expect(inCycles(["ab", "bc", "cb", "cd"].map((edge) => [...edge]))).toEqual(["b > c", "c > b"]);
  expect(inCycles(imports.map(({ from, to }) => [folderOf(from), folderOf(to)]))).toEqual([]);
  expect(inCycles(imports.map(({ from, to }) => [nameOf(from), nameOf(to)]))).toEqual([]);
});

test("the command and the viewer share only jobs, and only the command and node/ use Node", () => {
  const clients = ["cli", "viewer", "node"];
  const between = imports.map(({ from, to }) => [folderOf(from), folderOf(to)]);
  const edges = between.filter(([from, to]) => from !== to && clients.includes(from) && clients.includes(to));
  expect([...new Set(edges.map((edge) => edge.join(" > ")))]).toEqual(["cli > node"]);
  const usingNode = files.filter(({ text }) => /from "node:|\bBuffer\./.test(text));
  expect([...new Set(usingNode.map(({ fileName }) => folderOf(fileName)))].sort()).toEqual(["cli", "node"]);
});

test("the kernels' addresses stay in scan/", () => {
  const outside = files.filter(({ fileName }) => folderOf(fileName) !== "core/scan");
  expect(
    outside.filter(({ text }) => /\b[A-Z_]+_AT\b[^;]*protocol\.js/.test(text)).map(({ fileName }) => fileName),
  ).toEqual([]);
});

test("every exported name and field has a doc comment", () => {
  const missing = new Set<string>();
  const seen = new Set<ts.Type>();
  const seenMethods = new Set<ts.Node | undefined>();
  const isOurs = (symbol: ts.Symbol) => symbol.declarations?.some((node) => files.includes(node.getSourceFile()));
  const expectComment = (symbol: ts.Symbol) => {
    const [node] = symbol.declarations ?? [];
    const { line } = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());
    const name = symbol.name.replace(/^__@(\w+)@\d+$/, "$1");
    if (symbol.getDocumentationComment(checker).length === 0)
      missing.add(`${nameOf(node.getSourceFile().fileName)}:${line + 1} ${name}`);
  };
  const walk = (type: ts.Type) => {
    if (seen.has(type)) return;
    seen.add(type);
    const inner = type.isUnionOrIntersection()
      ? type.types
      : (type as ts.TypeReference).target
        ? checker.getTypeArguments(type as ts.TypeReference)
        : [];
    for (const part of [...inner, ...(type.aliasTypeArguments ?? [])]) walk(part);
    for (const signature of type.getCallSignatures()) {
      for (const parameter of signature.parameters) walk(checker.getTypeOfSymbol(parameter));
      walk(signature.getReturnType());
    }
    for (const property of type.isUnion() ? [] : type.getProperties()) {
      if (!isOurs(property) || isInternal(property) || property.name.startsWith("#")) continue;
      if (ts.getCombinedModifierFlags(property.declarations?.[0] as ts.Declaration) & ts.ModifierFlags.Private)
        continue;
      // A generic method gives a new type each time that it is looked at.
      if (property.flags & ts.SymbolFlags.Method && seenMethods.has(property.declarations?.[0])) continue;
      seenMethods.add(property.declarations?.[0]);
      expectComment(property);
      walk(checker.getTypeOfSymbol(property));
    }
  };
  for (const entry of ENTRY_POINTS) {
    const file = files.find(({ fileName }) => nameOf(fileName) === entry) as ts.SourceFile;
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(file) as ts.Symbol)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      expectComment(symbol);
      walk(checker.getDeclaredTypeOfSymbol(symbol));
      if (symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable)) walk(checker.getTypeOfSymbol(symbol));
    }
  }
  expect(seen.size).toBeGreaterThan(100);
  expect([...missing].sort().join("\n")).toBe("");
});

test("each call that docs/api.md shows has an example, and comes first in the reference", () => {
  const shown = new Set(Array.from(readFileSync("docs/api.md", "utf8").matchAll(/(\w+)\(/g), ([, name]) => name));
  const symbols = ENTRY_POINTS.flatMap((entry) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(files.find(({ fileName }) => nameOf(fileName) === entry))),
  )
    .map((symbol) => checker.getAliasedSymbol(symbol))
    .flatMap((symbol) =>
      symbol.name === "SpirvModule" ? checker.getDeclaredTypeOfSymbol(symbol).getProperties() : symbol,
    )
    .filter(
      ({ name, flags }) =>
        shown.has(name) && flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Method | ts.SymbolFlags.Class),
    );
  const lacks = (symbol: ts.Symbol) =>
    ["example", "group"].some((tag) => !symbol.getJsDocTags().some(({ name }) => name === tag));
  expect(symbols.length).toBeGreaterThan(20);
  expect(symbols.filter(lacks).map(({ name }) => name)).toEqual([]);
});
