// What a module holds, for far less than its lists cost. Functions, not methods, so that a bundler can leave them out.

import { keysOf, namedRow } from "../find/exact-index.js";
import { stringsHolding } from "../find/focus.js";
import { GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { parseName } from "../graph/names.js";
import { type OperatorCounts, operatorCounts } from "../graph/operator-counts.js";
import { outlineGraphs } from "../graph/outlines.js";
import { Interfaces } from "../graph/ports.js";
import { TensorTypes, type TensorValue } from "../graph/tensor-types.js";
import type { GraphOutline } from "../graph/types.js";
import { type LineCounts, lineCounts } from "../shader/line-counts.js";
import { type VariableCounts, variableCounts } from "../shader/variable-counts.js";
import type { SpirvModule } from "./module.js";

/** A module's graphs in brief: ports and counts. */
export function graphOutlines(module: SpirvModule): GraphOutline[] {
  const { code, names } = module.resolver;
  return code.has(Tag.Graph) ? outlineGraphs(code, names, new Interfaces(code, module.parts.found.bindingNames)) : [];
}

/** How many operators a module's graphs have, and how many of them are in a layer. */
export function countOperators(module: SpirvModule): OperatorCounts {
  const { code } = module.resolver;
  return code.has(Tag.Graph) ? operatorCounts(code) : { total: 0, named: 0 };
}

/** How many `variables` a module has, and how many of them some id holds. */
export function countVariables(module: SpirvModule): VariableCounts {
  const { resolver } = module;
  return resolver.hasShaderCode ? variableCounts(resolver.shader.records) : { total: 0, held: 0 };
}

/** How many instructions of a module's functions do work, and how many of those have a line. */
export function countLines(module: SpirvModule): LineCounts {
  const { resolver } = module;
  if (!resolver.code.has(Tag.Function)) return { total: 0, withLine: 0 };
  resolver.code.tabulateIds();
  return lineCounts(resolver.code, resolver.shader.lines);
}

/** Whether any of a module's `sources` has text. */
export function hasSourceText(module: SpirvModule): boolean {
  return module.resolver.shader.sources.hasText();
}

/** The names that `find` matches exactly, for completing or correcting what someone types. One may come more than once. */
export function* findableNames(module: SpirvModule): IterableIterator<string> {
  const { resolver, finder } = module;
  const { code, hasGraphRecords } = resolver;
  const { linkRows } = code.data;
  const isDone = new Uint8Array(hasGraphRecords ? code.count : 0);
  for (let link = 0; hasGraphRecords && link < linkRows.length; link++) {
    const string = namedRow(code, link) < 0 ? -1 : code.operandRow(linkRows[link], GraphWord.Name);
    if (code.tag(string) !== Tag.String || isDone[string]) continue;
    isDone[string] = 1;
    for (const key of keysOf(parseName(code.literalString(string, 2)))) if (key !== null) yield key;
  }
  // Of the debug names, only ExecuTorch's objects have further keys.
  const { exact, fallback } = finder.indexesFor({
    strings: stringsHolding(resolver, "{"),
    hasShaderNames: true,
    line: null,
  });
  yield* exact.byName.keys();
  yield* fallback.names();
}

/** The lines that have instructions, by file. A path is given with `/`, and without its `.` and `..` parts. */
export function findableLines(module: SpirvModule): Map<string, number[]> {
  const { resolver } = module;
  if (!resolver.hasShaderCode && stringsHolding(resolver, ":", 1).size === 0) return new Map();
  return new Map(Array.from(module.finder.exact.byLine, ([file, lines]) => [file, [...lines.keys()]]));
}

/** The tensor or tensors that an id's value is; undefined if it is neither. */
export function tensorValue(module: SpirvModule, id: number): TensorValue | undefined {
  const { code } = module.resolver;
  const types = new TensorTypes(code);
  const type = code.typeRow(code.rowOf(id));
  if (types.isTensor(type)) return { kind: "tensor", ...types.of(code.rowOf(id)) };
  return types.isCompositeOfTensors(type) ? { kind: "composite", count: types.memberCount(type) } : undefined;
}
