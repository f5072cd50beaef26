// Writes the declarations that the entry points reach.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import ts from "typescript";

const { factory } = ts;
const isInternal = (node) => ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "internal");

/** With its internal constructor stripped, a class would seem to have a public one that takes nothing. */
function withHiddenConstructor(node) {
  const own = ts.getOriginalNode(node).members.find(ts.isConstructorDeclaration);
  if (!own || !isInternal(own)) return node;
  const hidden = factory.createConstructorDeclaration([factory.createModifier(ts.SyntaxKind.ProtectedKeyword)], []);
  const { modifiers, name, typeParameters, heritageClauses, members } = node;
  return factory.updateClassDeclaration(node, modifiers, name, typeParameters, heritageClauses, [hidden, ...members]);
}

/** Under `exactOptionalPropertyTypes`, `{ signal }` would otherwise not compile where there may be no signal. */
function acceptingUndefined(node) {
  const type = factory.createUnionTypeNode([node.type, factory.createKeywordTypeNode(ts.SyntaxKind.UndefinedKeyword)]);
  return factory.updatePropertySignature(node, node.modifiers, node.name, node.questionToken, type);
}

const holdsOptions = (node) =>
  ts.isParameter(node) ||
  ((ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) && /(Options|Names)$/.test(node.name.text));

const forUsers = (context) => (file) => {
  const visit = (node, isOption) => {
    const visited = ts.visitEachChild(node, (child) => visit(child, isOption || holdsOptions(node)), context);
    if (ts.isClassDeclaration(visited)) return withHiddenConstructor(visited);
    return isOption && ts.isPropertySignature(visited) && visited.questionToken ? acceptingUndefined(visited) : visited;
  };
  return visit(file, false);
};

export function buildTypes(entryPoints) {
  const { config } = ts.readConfigFile("tsconfig.types.json", ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, resolve("."));
  const texts = new Map();
  const keep = (path, text) => texts.set(resolve(path), text);
  const { diagnostics } = ts
    .createProgram(fileNames, options)
    .emit(undefined, keep, undefined, true, { afterDeclarations: [forUsers] });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));

  const reached = new Set(entryPoints.map((path) => resolve(path.replace(/^src(.*)\.ts$/, "dist/types$1.d.ts"))));
  for (const path of reached) {
    for (const { fileName } of ts.preProcessFile(texts.get(path)).importedFiles)
      if (fileName.startsWith(".")) reached.add(resolve(dirname(path), fileName.replace(/\.js$/, ".d.ts")));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, texts.get(path));
  }
  // TypeScript takes a declaration's module format from the nearest package.json, so `require` needs a copy.
  cpSync("dist/types", "dist/types-cjs", { recursive: true });
  writeFileSync("dist/types-cjs/package.json", '{ "type": "commonjs" }\n');
}
