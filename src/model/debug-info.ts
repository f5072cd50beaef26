// Whether a module can say where its code came from.
import { Op } from "../core/grammar/op.generated.js";
import { GraphWord, setNamed } from "../core/grammar/sets.js";
import type { SpirvModule } from "./module.js";

/** The converter writes a record for an operator with no location too, with the empty name. */
export function hasLayers({ code }: SpirvModule): boolean {
  const isNamed = (row: number): boolean =>
    code.isDebug(row) &&
    code.opName(row) === "DebugOperation" &&
    setNamed(code.setName(row) ?? "").kind === "graph" &&
    !!code.string(code.word(row, GraphWord.Name));
  // The records come last.
  let row = code.hasRecord("graph", "DebugOperation") ? code.count - 1 : -1;
  while (row >= 0 && !isNamed(row)) row--;
  return row >= 0;
}

export function hasLines({ code }: SpirvModule): boolean {
  return code.hasRecord("shader", "DebugLine") || code.rowsWith(Op.Line).length > 0;
}

export const isOfGraphs = ({ code }: SpirvModule): boolean =>
  code.bodies.length > 0 && code.bodies.every(({ kind }) => kind === "graph");

/** OpLine cannot appear in a graph, so in a module of graphs it describes no operator. */
export const hasLocations = (module: SpirvModule): boolean =>
  hasLayers(module) || (!isOfGraphs(module) && hasLines(module));
