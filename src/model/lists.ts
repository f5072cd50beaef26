// A module's answers in bulk.
import type { LazyList } from "../core/base/lazy-list.js";
import { type ListedGraph, readGraphs } from "../core/graph/graphs.js";
import type { Location } from "../core/lookup/location.js";
import type { Line } from "../core/shader/lines.js";
import type { LexicalScope } from "../core/shader/scopes.js";
import type { Variable } from "../core/shader/variable.js";
import type { SpirvModule } from "./module.js";

/** `module.graphs`, with their long lists made as they are read. */
export function listGraphs(module: SpirvModule): ListedGraph[] {
  const { resolver, parts } = module;
  return readGraphs(resolver.code, resolver.names, parts.found.bindingNames);
}

/** `module.locations`, made as they are read. */
export const listLocations = (module: SpirvModule): LazyList<Location> => module.resolver.locations;

/** `module.variables`, made as they are read. */
export const listVariables = (module: SpirvModule): LazyList<Variable> => module.resolver.variables;

/** The answers for many ids, as a list for each field, in the order of the ids. Callers and raw names are left to `lookup`. */
export interface LocationColumns {
  /** The byte of the module where each instruction starts; -1 where the module has no such id. */
  offsets: Float64Array;
  /** As a location's `layer`. */
  layers: (string | null)[];
  /** As a location's `file`. */
  files: (string | null)[];
  /** From 1; 0 where there is none. */
  lines: Float64Array;
  /** The producer's number; 0 where there is none. */
  columns: Float64Array;
  /** As a location's `function`. */
  functions: (string | null)[];
}

/** `lookup` for many ids at once, as columns. */
export function lookupMany(module: SpirvModule, ids: ArrayLike<number>): LocationColumns {
  const { length } = ids;
  const [layers, files, functions] = [0, 1, 2].map(() => new Array<string | null>(length).fill(null));
  const [offsets, lines, columns] = [-1, 0, 0].map((unknown) => new Float64Array(length).fill(unknown));
  const { code } = module.resolver;
  const placeOf = module.resolver.placeFinder(false);
  for (let at = 0; at < length; at++) {
    const row = code.definingRow(ids[at]);
    if (row < 0) continue;
    const location = placeOf(row);
    offsets[at] = code.offsetOf(row);
    layers[at] = location.layer;
    files[at] = location.file;
    lines[at] = location.line ?? 0;
    columns[at] = location.column ?? 0;
    functions[at] = location.function;
  }
  return { offsets, layers, files, lines, columns, functions };
}

/**
 * Visits the rows of a module's functions and graphs in runs, each with the one `lineOf` and `scopeOf` that its instructions have.
 * `end` is one past the run's last row.
 */
export function forEachPlace(
  module: SpirvModule,
  visit: (start: number, end: number, line: Line | null, scope: LexicalScope | null) => void,
): void {
  const { code, runStarts } = module.resolver;
  for (const body of code.bodies) {
    for (let start = body.start, end = start + 1; start < body.end; start = end++) {
      if (code.isDebug(start)) continue;
      const [line, scope] = [module.lineOf(start), module.scopeOf(start)];
      while (end < body.end && (runStarts[end] < end || (module.lineOf(end) === line && module.scopeOf(end) === scope)))
        end++;
      visit(start, end, line, scope);
    }
  }
}
