import { cached } from "../../core/base/collections.js";
import { clip, SpirvError } from "../../core/base/errors.js";
import { Op } from "../../core/grammar/op.generated.js";
import { GraphWord, setNamed } from "../../core/grammar/sets.js";
import type { TensorValue } from "../../core/graph/tensor-types.js";
import { tensorValue } from "../../model/summaries.js";
import type { Editor } from "../edit/editor.js";
import { MOST_WORDS } from "../edit/encode.js";
import { sweep } from "../edit/sweep.js";
import { type GraphNames, type Names, normalizeNames } from "./names.js";

const enum GraphRecord {
  Graph = 1,
  Operation,
  Tensor,
}

const MOST_IDS = MOST_WORDS - GraphWord.Rest;

type Named = Required<GraphNames<string>>;

function checkIds({ code, module }: Editor, graphs: Named[]): void {
  const refusal = (what: string, name: string, id: number, fault: string): SpirvError => {
    const row = code.rowOf(id);
    const subject = `${what} "${clip(name)}": %${id}`;
    if (row < 0) return new SpirvError("bad-names", `${subject} is not defined in this module`);
    return new SpirvError("bad-names", `${subject} (${code.opName(row)}) ${fault}`, module.offset + code.offsetOf(row));
  };

  for (const graph of graphs) {
    const start = code.rowOf(graph.id);
    if (code.opcode(start) !== Op.GraphARM) throw refusal("graph", graph.name, graph.id, "is not a graph");
    const elsewhere = (row: number): string | null => {
      const home = code.bodyAt(row);
      return home?.kind !== "graph" || home.start === start ? null : `is in graph %${home.id}, not %${graph.id}`;
    };
    for (const { name, ids } of graph.operations) {
      for (const id of ids) {
        const row = code.rowOf(id);
        const isInstruction = code.bodyAt(row)?.kind === "graph" && row !== start && !code.isDebug(row);
        const fault = elsewhere(row) ?? (isInstruction ? null : `is not an instruction of graph %${graph.id}`);
        if (fault) throw refusal("operation", name, id, fault);
      }
    }
    for (const { name, id, index } of graph.tensors) {
      const row = code.rowOf(id);
      const fault = elsewhere(row) ?? tensorFault(tensorValue(module, id), index ?? null);
      if (fault) throw refusal("tensor", name, id, fault);
    }
  }
}

function tensorFault(value: TensorValue | undefined, index: number | null): string | null {
  if (value?.kind === "tensor") return index === null ? null : "is one tensor, so it takes no index";
  if (!value) return "is not a tensor";
  if (index === null) return "holds several tensors, so it needs an index";
  return index < (value.count ?? Infinity) ? null : `has no tensor at index ${index}`;
}

/** Writes records after the last graph, as MLIR does. */
function addRecords(editor: Editor, graphs: Named[]): void {
  const set = editor.importSet("NonSemantic.Graph.DebugInfo.1", (name) => setNamed(name).kind === "graph");
  const string = (name: string): number => editor.declare("OpString", name);
  const add = (record: GraphRecord, operands: number[]): number =>
    editor.atEnd().add("OpExtInst", editor.type("OpTypeVoid"), set, record, ...operands);
  const written = new Map<string, number>();
  const once = (record: GraphRecord, operands: number[]): number =>
    cached(written, `${record} ${operands}`, () => add(record, operands));

  for (const { id, name, index } of graphs.flatMap((graph) => graph.tensors)) {
    once(GraphRecord.Tensor, [id, string(name), ...(typeof index === "number" ? [editor.uint(index)] : [])]);
  }
  const layersByGraph = new Map<number, Map<string, Set<number>>>();
  for (const graph of graphs) {
    const layers = cached(layersByGraph, once(GraphRecord.Graph, [graph.id, string(graph.name)]), () => new Map());
    for (const { name, ids } of graph.operations)
      for (const id of ids) cached(layers, name, () => new Set<number>()).add(id);
  }
  for (const [debugGraph, layers] of layersByGraph) {
    for (const [name, members] of layers) {
      const ids = [...members];
      for (let at = 0; at < ids.length; at += MOST_IDS) {
        add(GraphRecord.Operation, [debugGraph, string(name)].concat(ids.slice(at, at + MOST_IDS)));
      }
    }
  }
}

/** Replaces a module's graph debug info. */
export function annotateModule(editor: Editor, names: Names): void {
  const graphs = normalizeNames(names);
  checkIds(editor, graphs);
  const old = editor.code.recordRows("graph");
  for (const row of old) editor.remove({ row });
  if (graphs.length > 0) addRecords(editor, graphs);
  if (old.length > 0) sweep(editor);
}
