import { memoized } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import { GraphWord } from "../../core/grammar/sets.js";
import { isDoubtfulPlace, parseName } from "../../core/graph/names.js";
import type { SpirvModule } from "../../model/module.js";
import type { GraphLocation } from "../write/names.js";

/** The name itself, unless `annotate` would take one of its places for a name. */
function spelled(raw: string): GraphLocation {
  const { parts } = parseName(raw);
  if (!parts.some(isDoubtfulPlace)) return raw;
  return {
    fused: parts.map((part) =>
      part.kind === "location" ? { file: part.file, line: part.line, column: part.column } : part.text,
    ),
  };
}

interface Entry {
  /** The graph's id. */
  id: number;
  /** The graph's name. */
  name: GraphLocation;
  /** The graph's layers. */
  operations: {
    /** The layer's name. */
    name: GraphLocation;
    /** Its operators. */
    ids: number[];
  }[];
  /** The graph's named tensors. */
  tensors: {
    /** The value that is, or holds, the tensor. */
    id: number;
    /** The tensor's name. */
    name: GraphLocation;
    /** Which member, where that value is a composite. */
    index?: number;
  }[];
}

/** A module's graph debug info, as `annotate` reads it. What a record says of an id that it may not name is left out. */
export function toNames(module: SpirvModule): {
  /** One for each DebugGraph. */
  graphs: Entry[];
} {
  const { code } = module;
  const spell = memoized(spelled);
  const nameIn = (record: number): GraphLocation | null => {
    const raw = code.string(code.word(record, GraphWord.Name));
    return raw && spell(raw);
  };
  const graphs: Entry[] = [];
  const [byRecord, firstByGraph] = [new Map<number, Entry>(), new Map<number, Entry>()];
  const add = (id: number, name: GraphLocation): Entry => {
    const entry: Entry = { id, name, operations: [], tensors: [] };
    graphs.push(entry);
    if (!firstByGraph.has(id)) firstByGraph.set(id, entry);
    return entry;
  };
  const entryOf = (id: number): Entry => firstByGraph.get(id) ?? add(id, "");

  for (const record of code.recordRows("graph", "DebugGraph")) {
    const name = nameIn(record);
    if (name !== null && code.opcode(code.operandRow(record, GraphWord.Subject)) === Op.GraphARM)
      byRecord.set(record, add(code.word(record, GraphWord.Subject), name));
  }
  for (const record of code.recordRows("graph", "DebugOperation")) {
    const name = nameIn(record);
    const stated = byRecord.get(code.operandRow(record, GraphWord.Subject));
    for (const id of code.words(record, GraphWord.Rest)) {
      const { kind, id: graph = 0 } = code.bodyAt(code.rowOf(id)) ?? {};
      if (name === null || kind !== "graph" || graph === id) continue;
      const { operations } = stated?.id === graph ? stated : entryOf(graph);
      if (operations.at(-1)?.name !== name) operations.push({ name, ids: [] });
      operations[operations.length - 1].ids.push(id);
    }
  }
  for (const graph of code.hasRecord("graph", "DebugTensor") ? module.graphs : [])
    for (const { id, index, names } of graph.tensors)
      for (const name of names.map(spell))
        entryOf(graph.id).tensors.push(index === null ? { id, name } : { id, name, index });
  return { graphs };
}
