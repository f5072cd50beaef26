import { GraphWord } from "../graph/graph-names.js";
import { GraphSpans } from "../graph/graphs.js";
import type { SpirvModule } from "../model/module.js";
import { Tag } from "../scan/protocol.js";

interface Entry {
  id: number;
  name: string;
  operations: { name: string; ids: number[] }[];
  tensors: { id: number; name: string; index?: number }[];
}

/** A module's graph debug info, as `annotate` reads it. What a record says of an id that it may not name is left out. */
export function toNames(module: SpirvModule): { graphs: Entry[] } {
  const { code, names } = module.resolver;
  const spans = new GraphSpans(code);
  const graphs: Entry[] = [];
  const byRecord = new Map<number, Entry>();
  const firstByGraph = new Map<number, Entry>();
  const add = (id: number, name: string): Entry => {
    const entry: Entry = { id, name, operations: [], tensors: [] };
    graphs.push(entry);
    if (!firstByGraph.has(id)) firstByGraph.set(id, entry);
    return entry;
  };
  const entryOf = (id: number): Entry => firstByGraph.get(id) ?? add(id, "");

  for (const record of code.rowsTagged(Tag.DebugGraph)) {
    const name = names.ofRecord(record);
    const isGraph = code.tag(code.operandRow(record, GraphWord.Subject)) === Tag.Graph;
    if (name && isGraph) byRecord.set(record, add(code.word(record, GraphWord.Subject), name.raw));
  }
  for (const record of code.rowsTagged(Tag.DebugOperation)) {
    const name = names.ofRecord(record)?.raw;
    const stated = byRecord.get(code.operandRow(record, GraphWord.Subject));
    for (const id of name === undefined ? [] : code.words(record, GraphWord.Rest)) {
      const graph = code.ids[spans.starts[spans.graphAt(code.rowOf(id))]];
      if (graph === undefined || graph === id) continue;
      const { operations } = stated?.id === graph ? stated : entryOf(graph);
      if (operations.at(-1)?.name !== name) operations.push({ name: name ?? "", ids: [] });
      operations.at(-1)?.ids.push(id);
    }
  }
  for (const graph of module.graphs) {
    for (const { id, index, names: tensorNames } of graph.tensors) {
      for (const name of tensorNames)
        entryOf(graph.id).tensors.push(index === null ? { id, name } : { id, name, index });
    }
  }
  return { graphs };
}
