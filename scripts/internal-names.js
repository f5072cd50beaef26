// Which property names the reading bundle may shorten, to stay within its size budget.
import { readFileSync } from "node:fs";
import ts from "typescript";

const PUBLIC_CLASSES = new Set(["SpirvModule", "Model", "SpirvError", "DebugInfoStream"]);

function visit(files, onNode) {
  const walk = (node) => {
    onNode(node);
    ts.forEachChild(node, walk);
  };
  for (const file of files) walk(ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true));
}

/**
 * A name is internal if it is declared only as a member of the bundle's own unexported classes: never in a type, an
 * object literal or a string, and never mentioned by a file of another bundle.
 */
export function internalNames(bundledFiles, otherFiles) {
  const members = new Set();
  const kept = new Set();
  visit(bundledFiles, (node) => {
    if (ts.isStringLiteralLike(node)) kept.add(node.text);
    const isParameterProperty = ts.isParameterPropertyDeclaration(node, node.parent ?? node);
    if (isParameterProperty || ts.isClassElement(node)) {
      const owner = isParameterProperty ? node.parent.parent : node.parent;
      (PUBLIC_CLASSES.has(owner.name?.text) ? kept : members).add(node.name?.text);
    }
    if (ts.isTypeElement(node) || (node.parent && ts.isObjectLiteralExpression(node.parent))) kept.add(node.name?.text);
  });
  visit(otherFiles, (node) => {
    if (ts.isPropertyAccessExpression(node) || ts.isBindingElement(node))
      kept.add((node.propertyName ?? node.name).text);
  });
  return [...members].filter((name) => name && !kept.has(name));
}
