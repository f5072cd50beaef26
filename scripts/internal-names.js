// Which property names the reading bundle may shorten, to stay within its size budget.
import ts from "typescript";

/** Declared in our types, but defined by the Wasm binary and by Node's streams. */
const FOREIGN = ["memory", "scan", "destroy"];

/** Every property that a user can reach from the entry point's exports. */
function publicNames(program, entry) {
  const checker = program.getTypeChecker();
  const names = new Set();
  const seen = new Set();
  const isOurs = (symbol) => symbol.declarations?.some((node) => !node.getSourceFile().isDeclarationFile);
  const isInternal = (symbol) => symbol.getJsDocTags().some(({ name }) => name === "internal");
  const walk = (type) => {
    if (!type || seen.has(type)) return;
    seen.add(type);
    for (const part of [...(type.types ?? []), ...(type.aliasTypeArguments ?? []), ...(type.typeArguments ?? [])])
      walk(part);
    for (const signature of type.getCallSignatures()) {
      for (const parameter of signature.parameters) walk(checker.getTypeOfSymbol(parameter));
      walk(signature.getReturnType());
    }
    for (const property of type
      .getProperties()
      .filter((each) => isOurs(each) && !isInternal(each) && !each.name.startsWith("#"))) {
      names.add(property.name);
      walk(checker.getTypeOfSymbol(property));
    }
  };
  for (const alias of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))) {
    const symbol = checker.getAliasedSymbol(alias);
    walk(checker.getDeclaredTypeOfSymbol(symbol));
    walk(checker.getTypeOfSymbol(symbol));
  }
  return names;
}

/**
 * A name is internal if one of the bundle's own classes or types declares it, and no user can reach it, no string
 * spells it, and none of the other bundles, which reach into the reader's objects, mentions it.
 */
export function internalNames(entry, bundledFiles, otherBundles) {
  const options = {
    strict: true,
    allowJs: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: [],
  };
  const program = ts.createProgram([...bundledFiles, ...otherBundles], options);
  const visit = (files, onNode) => {
    const walk = (node) => {
      onNode(node);
      ts.forEachChild(node, walk);
    };
    for (const file of files) walk(program.getSourceFile(file));
  };
  const kept = new Set([...FOREIGN, ...publicNames(program, entry)]);
  const declared = new Set();
  visit(bundledFiles, (node) => {
    if (ts.isStringLiteralLike(node)) kept.add(node.text);
    if (ts.isClassElement(node) || ts.isTypeElement(node) || (ts.isParameter(node) && node.modifiers))
      declared.add(node.name?.text);
  });
  visit(otherBundles, (node) => {
    // What a bundle reads from `this` is on an object of its own.
    if (ts.isPropertyAccessExpression(node) && node.expression.kind !== ts.SyntaxKind.ThisKeyword)
      kept.add(node.name.text);
    if (ts.isObjectBindingPattern(node) && node.parent.initializer?.kind !== ts.SyntaxKind.ThisKeyword) {
      for (const element of node.elements) kept.add((element.propertyName ?? element.name).text);
    }
  });
  return [...declared].filter((name) => name && !kept.has(name));
}
