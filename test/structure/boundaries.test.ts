// The rules of docs/architecture.md, read from the source with TypeScript's own checker.
import { relative, resolve } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const LAYERS = [
  ["base", "grammar"],
  ["io", "kernels"],
  ["scan"],
  ["containers"],
  ["code"],
  ["sources"],
  ["graph", "shader"],
  ["check"],
  ["sidecar", "store"],
  ["model"],
  ["decode"],
  ["index.ts", "instructions.ts", "store.ts"],
  ["disassemble", "profile", "reports", "symbolize", "write"],
  ["node", "worker", "cli", "viewer"],
];
const ENTRY_POINTS = ["index", "instructions", "store", "reports/index", "write/index", "node/index", "worker/index"];

const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile("tsconfig.json", ts.sys.readFile).config,
  ts.sys,
  resolve("."),
);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const nameOf = (path: string) => relative("src", path).replaceAll("\\", "/");
const folderOf = (path: string) => nameOf(path).split("/")[0].replace(/\.js$/, ".ts");
const layerOf = (path: string) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));
const files = program.getSourceFiles().filter(({ fileName }) => config.fileNames.includes(fileName));
const isInternal = (symbol?: ts.Symbol) => !!symbol?.getJsDocTags().some(({ name }) => name === "internal");

test("each folder imports only from those before it", () => {
  const faults = files.flatMap(({ fileName, text }) => {
    const layer = layerOf(fileName);
    const targets = ts.preProcessFile(text).importedFiles.filter((each) => each.fileName.startsWith("."));
    return targets
      .map((each) => resolve(fileName, "..", each.fileName))
      .filter((target) => layer < 0 || layerOf(target) > layer)
      .map((target) => `${nameOf(fileName)} imports ${nameOf(target)}`);
  });
  expect(files.length).toBeGreaterThan(100);
  expect(faults).toEqual([]);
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
    const file = files.find(({ fileName }) => nameOf(fileName) === `${entry}.ts`) as ts.SourceFile;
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
