import type { IndexedCode } from "../code/indexed-code.js";
import type { Body } from "../code/table.js";
import { Tag } from "../grammar/tags.js";
import { type GraphNames, rawNames } from "./graph-names.js";
import { LayerNumbers } from "./layer-numbers.js";
import { operatorTest } from "./operator-counts.js";
import type { Interfaces } from "./ports.js";
import type { GraphOutline } from "./types.js";

type Counts = Pick<GraphOutline, "operations" | "layers" | "namedOperations">;

function countOperations(
  code: IndexedCode,
  { start, end }: Body,
  isOperator: (row: number) => boolean,
  layers?: LayerNumbers,
): Counts {
  const { links, ids } = code;
  layers?.restart();
  let operations = 0;
  let namedOperations = 0;
  for (let row = start + 1; row < end; row++) {
    if (!isOperator(row)) continue;
    operations++;
    let isNamed = false;
    for (let link = links.first(ids[row]); layers && link >= 0; link = links.next(link))
      if (layers.ofLink(link) >= 0) isNamed = true;
    if (isNamed) namedOperations++;
  }
  return { operations, layers: layers?.count ?? 0, namedOperations };
}

/** Each graph's ports and counts, with no object or string for an operator. */
export function outlineGraphs(code: IndexedCode, names: GraphNames, interfaces: Interfaces): GraphOutline[] {
  const layers = code.has(Tag.DebugOperation) ? new LayerNumbers(code) : undefined;
  const isOperator = operatorTest(code);
  return code.bodies
    .filter(({ kind }) => kind === "graph")
    .map((body) => ({
      id: body.id,
      entryPoints: interfaces.entryPointNames(body.id),
      names: rawNames(names.of(body.id, Tag.DebugGraph)),
      ...interfaces.portsOf(body),
      ...countOperations(code, body, isOperator, layers),
    }));
}
