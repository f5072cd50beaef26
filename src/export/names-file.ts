import { Column } from "../base/collections.js";
import { LazyList, type WithLazy } from "../base/lazy-list.js";
import type { InstructionTable } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";
import { GraphWord } from "../grammar/sets.js";
import { listGraphs } from "../model/lists.js";
import type { SpirvModule } from "../model/module.js";
import { LONG_TEXT } from "./text-table.js";

interface Entry {
  /** The graph's id. */
  id: number;
  /** The graph's name. */
  name: string;
  /** The graph's layers. */
  operations: {
    /** The layer's name. */
    name: string;
    /** Its operators. */
    ids: number[];
  }[];
  /** The graph's named tensors. */
  tensors: {
    /** The value that is, or holds, the tensor. */
    id: number;
    /** The tensor's name. */
    name: string;
    /** Which member, where that value is a composite. */
    index?: number;
  }[];
}

type ListedEntry = WithLazy<Entry, "operations" | "tensors">;

/** One entry's operators, in runs that have one name. */
class Runs {
  private readonly ids = new Column(new Uint32Array(0));
  /** By run: where its ids start, and the row of its name. */
  private readonly starts = new Column(new Uint32Array(0));
  private readonly strings = new Column(new Uint32Array(0));

  private lastName: string | null = null;

  constructor(private readonly code: InstructionTable) {}

  add(id: number, string: number): void {
    const name = this.nameAt(string);
    if (name !== this.lastName) {
      this.starts.push(this.ids.length);
      this.strings.push(string);
    }
    this.lastName = name;
    this.ids.push(id);
  }

  list(): ListedEntry["operations"] {
    const [ids, starts, strings] = [this.ids, this.starts, this.strings].map((column) => column.view());
    return new LazyList(starts.length, (run) => ({
      name: this.nameAt(strings[run]),
      ids: Array.from(ids.subarray(starts[run], starts[run + 1])),
    }));
  }

  /** The module keeps what `string` decodes, which pays only for a long name that many records may share. */
  private nameAt(string: number): string {
    const { code } = this;
    return (4 * code.length(string) > LONG_TEXT && code.string(code.ids[string])) || code.literalString(string, 2);
  }
}

/** `toNames`, with each entry's lists made as they are read. */
export function listNames(module: SpirvModule): { graphs: ListedEntry[] } {
  const { code } = module;
  const stringIn = (record: number): number => {
    const row = code.operandRow(record, GraphWord.Name);
    return code.opcode(row) === Op.String ? row : -1;
  };
  type Draft = Omit<ListedEntry, "operations"> & { runs: Runs };
  const drafts: Draft[] = [];
  const byRecord = new Map<number, Draft>();
  const firstByGraph = new Map<number, Draft>();
  const add = (id: number, name: string): Draft => {
    const draft: Draft = { id, name, runs: new Runs(code), tensors: LazyList.concat([]) };
    drafts.push(draft);
    if (!firstByGraph.has(id)) firstByGraph.set(id, draft);
    return draft;
  };
  const draftOf = (id: number): Draft => firstByGraph.get(id) ?? add(id, "");

  for (const record of code.recordRows("graph", "DebugGraph")) {
    const string = stringIn(record);
    const isGraph = code.opcode(code.operandRow(record, GraphWord.Subject)) === Op.GraphARM;
    if (string >= 0 && isGraph)
      byRecord.set(record, add(code.word(record, GraphWord.Subject), code.literalString(string, 2)));
  }
  for (const record of code.recordRows("graph", "DebugOperation")) {
    const string = stringIn(record);
    const stated = byRecord.get(code.operandRow(record, GraphWord.Subject));
    for (const id of string < 0 ? [] : code.words(record, GraphWord.Rest)) {
      const { kind, id: graph = 0 } = code.bodyAt(code.rowOf(id)) ?? {};
      if (kind === "graph" && graph !== id) (stated?.id === graph ? stated : draftOf(graph)).runs.add(id, string);
    }
  }
  for (const graph of code.hasRecord("graph", "DebugTensor") ? listGraphs(module) : []) {
    const tensors = graph.tensors.flatMap(({ id, index, names }) =>
      names.map((name) => (index === null ? { id, name } : { id, name, index })),
    );
    if (tensors.length > 0) draftOf(graph.id).tensors = LazyList.concat([draftOf(graph.id).tensors, tensors]);
  }
  return { graphs: drafts.map(({ id, name, runs, tensors }) => ({ id, name, operations: runs.list(), tensors })) };
}

/** A module's graph debug info, as `annotate` reads it. What a record says of an id that it may not name is left out. */
export function toNames(module: SpirvModule): {
  /** One for each DebugGraph. */
  graphs: Entry[];
} {
  const whole = (entry: ListedEntry): Entry => ({
    ...entry,
    operations: [...entry.operations],
    tensors: [...entry.tensors],
  });
  return { graphs: listNames(module).graphs.map(whole) };
}
