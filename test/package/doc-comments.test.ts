// What an editor and docs/api show of the package, read with TypeScript's own checker.
import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const ENTRY_POINTS = [...readdirSync("src/entry").map((file) => `entry/${file}`), "node/index.ts"];

const config = ts.parseJsonConfigFileContent(
  ts.readConfigFile("tsconfig.json", ts.sys.readFile).config,
  ts.sys,
  resolve("."),
);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const nameOf = (path: string) => relative("src", path).replaceAll("\\", "/");
const files = program.getSourceFiles().filter(({ fileName }) => config.fileNames.includes(fileName));
const isInternal = (symbol?: ts.Symbol) => !!symbol?.getJsDocTags().some(({ name }) => name === "internal");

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
