import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import { GraphWord } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { type GraphNames, rawNames } from "./graph-names.js";
import { LayerCounter } from "./layer-counter.js";
import type { Interfaces } from "./ports.js";
import type { GraphOutline } from "./types.js";

const [HAS_NO_LAYER, HAS_LAYER] = [0, 1];

/** Calls `visit` with each operator's row, and the row of each string that a DebugOperation gives it. */
function eachName(code: IndexedCode, { start, end }: Body, visit: (row: number, string: number) => void): number {
  const { links, tags, ids } = code;
  const { linkRows } = code.data;
  let operations = 0;
  for (let row = start + 1; row < end; row++) {
    if (!code.isExecutable(row)) continue;
    operations++;
    for (let link = links.first(ids[row]); link >= 0; link = links.next(link)) {
      const string = tags[linkRows[link]] === Tag.DebugOperation ? code.operandRow(linkRows[link], GraphWord.Name) : -1;
      if (code.tag(string) === Tag.String) visit(row, string);
    }
  }
  return operations;
}

/** Each graph's ports and counts, with no object or string for an operator. */
export function outlineGraphs(code: IndexedCode, names: GraphNames, interfaces: Interfaces): GraphOutline[] {
  if (code.data.linkRows.length > 0) {
    code.tabulateIds();
    code.links.tabulate();
  }
  // For each string: twice the start of the last graph that counted it, and whether it makes a layer.
  const counted = new Uint32Array(code.data.linkRows.length > 0 ? code.count : 0);
  return code.bodies
    .filter(({ kind }) => kind === "graph")
    .map((body) => {
      const layers = new LayerCounter(code, Math.min(body.end - body.start, code.data.linkRows.length));
      const mark = body.start + 1;
      let [namedOperations, lastNamed] = [0, -1];
      const operations = eachName(code, body, (row, string) => {
        if (counted[string] >>> 1 !== mark)
          counted[string] = 2 * mark + (layers.add(string) ? HAS_LAYER : HAS_NO_LAYER);
        if ((counted[string] & 1) === HAS_NO_LAYER || row === lastNamed) return;
        namedOperations++;
        lastNamed = row;
      });
      return {
        id: body.id,
        entryPoints: interfaces.entryPointNames(body.id),
        names: rawNames(names.of(body.id, Tag.DebugGraph)),
        ...interfaces.portsOf(body),
        operations,
        layers: layers.count,
        namedOperations,
      };
    });
}
