import { lastAtOrBelow } from "../base/collections.js";
import { clip } from "../base/errors.js";
import type { LazyList } from "../base/lazy-list.js";
import { parseName } from "../graph/names.js";
import type { Graph } from "../graph/types.js";
import type { ListedGraph } from "../model/lists.js";
import { listGraphs } from "../model/lists.js";
import type { SpirvModule } from "../model/module.js";
import { attributesOf, operatorCosts } from "../model/operators.js";
import { listWeights } from "../model/weights.js";
import { attributeText, nameText, nodeTexts, placeText, tensorText, weightPlaceText } from "../text/describe.js";
import { LayerPaths } from "../text/layer-path.js";
import { printable } from "../text/printable.js";
import { ownFrame } from "../text/python-frames.js";
import { Flow, type FlowNode } from "./flow.js";

type Attributes = {
  /** What it is. */
  key: string;
  /** Its text. */
  value: string;
}[];

/** Google Model Explorer's graph file. */
export interface ModelExplorerFile {
  /** The file's title. */
  label: string;
  /** One for each graph of each module. */
  graphs: {
    /** The key of its overlay. */
    id: string;
    /** Inputs, operators and outputs. */
    nodes: {
      /** An operator's SPIR-V id, as text. */
      id: string;
      /** An operator's type, or a port's name. */
      label: string;
      /** Its layer's path, which nests the picture. */
      namespace: string;
      /** Its id, names, source line, attributes and weights. */
      attrs: Attributes;
      /** The tensors that it takes. */
      incomingEdges: {
        /** The node that gives one. */
        sourceNodeId: string;
        /** Which of that node's results. */
        sourceNodeOutputId: string;
        /** Which of this node's inputs. */
        targetNodeInputId: string;
      }[];
      /** Its results. */
      outputsMetadata: {
        /** Its position among the results. */
        id: string;
        /** Its shape and name. */
        attrs: Attributes;
      }[];
    }[];
  }[];
}

/** The same in the graph file and in a profile's overlay, and distinct across a file's modules. */
export function explorerGraphId(module: number, graph: Pick<Graph, "id" | "entryPoints">): string {
  return `${graph.entryPoints[0] ?? "graph"} (module ${module}, %${graph.id})`;
}

function sourceText(module: SpirvModule, id: number): string | null {
  const location = module.lookup(id);
  return location?.line ? placeText(ownFrame(location)) : null;
}

type Detail = [name: string, text: string];

/** For each operator of a module, its attributes and then its weights. */
function detailsIn(module: SpirvModule): (id: number) => Detail[] {
  const { rows, weightStarts, weightUses } = operatorCosts(module);
  const weights = listWeights(module);
  // Making a weight goes through all its users.
  const shared = new Map<number, Detail>();
  const detailOf = (position: number): Detail => {
    const weight = weights.at(position);
    const detail: Detail = [`weight %${weight.id}`, `${tensorText(weight)}, ${weightPlaceText(weight)}`];
    if (weight.operations.length > 1) shared.set(position, detail);
    return detail;
  };
  return (id) => {
    const row = module.code.rowOf(id);
    const at = lastAtOrBelow(rows, row);
    const uses = rows[at] === row ? weightUses.slice(weightStarts[at], weightStarts[at + 1]).sort() : [];
    return [
      ...Object.entries(attributesOf(module, id)).map(([name, value]): Detail => [name, attributeText(value)]),
      ...Array.from(uses, (position) => shared.get(position) ?? detailOf(position)),
    ];
  };
}

type ExplorerNode = ModelExplorerFile["graphs"][number]["nodes"][number];

/** The modules' graphs as a file for Google's Model Explorer, titled `label`. */
export function toModelExplorer(modules: SpirvModule[], label: string): ModelExplorerFile {
  const file = explorerFile(modules, label);
  return { ...file, graphs: file.graphs.map(({ id, nodes }) => ({ id, nodes: [...nodes] })) };
}

export function explorerFile(
  modules: SpirvModule[],
  label: string,
): { label: string; graphs: { id: string; nodes: LazyList<ExplorerNode> }[] } {
  const paths = new LayerPaths();
  const attributes = (pairs: [string, string | null][]): Attributes =>
    pairs.filter((pair): pair is Detail => pair[1] !== null).map(([key, value]) => ({ key, value }));
  const graphs = modules.flatMap((module) => {
    const detailsOf = detailsIn(module);
    const nodeOf = (flow: Flow, node: FlowNode): ExplorerNode => {
      const { key, id, label, layer, operation, results, tensorNames } = node;
      return {
        id: key,
        label,
        namespace: paths.first(operation?.names ?? []).parts.join("/"),
        attrs: attributes([
          ["id", `%${id}`],
          ["layer", layer],
          ...(operation?.names ?? []).map((name): Detail => ["name", nameText(name)]),
          ["node", operation?.names.map(parseName).flatMap(nodeTexts).join("; ") || null],
          ["source", operation && sourceText(module, id)],
          ...(operation ? detailsOf(id) : []),
        ]),
        incomingEdges: flow.edgesInto(node).map(({ from, result, input }) => ({
          sourceNodeId: from,
          sourceNodeOutputId: `${result}`,
          targetNodeInputId: `${input}`,
        })),
        outputsMetadata: results.map((shape, at) => ({
          id: `${at}`,
          attrs: attributes([
            ["tensor_shape", shape],
            ["tensor_name", tensorNames[at]],
          ]),
        })),
      };
    };
    return listGraphs(module).map((graph) => {
      const flow = new Flow(graph);
      return { id: explorerGraphId(module.index, graph), nodes: flow.nodes.map((node) => nodeOf(flow, node)) };
    });
  });
  return { label: label || "model", graphs };
}

/** Graphviz gives meaning to backslashes and to `&` entities even inside quotes. */
function quoted(text: string, length = 400): string {
  return `"${printable(clip(text, length)).replace(/[\\"]/g, "\\$&").replaceAll("&", "&amp;")}"`;
}

/** Graphviz text: one cluster for each graph, and one inside it for each layer. */
export function toDot(modules: SpirvModule[]): string {
  return `${[...dotLines(modules)].join("\n")}\n`;
}

/** First the nodes that are in no layer, and then those of each layer. An operator is in its first layer alone. */
function* byLayer(graph: ListedGraph, flow: Flow): IterableIterator<FlowNode> {
  const firstOfSeveral = new Map<number, string>();
  for (const node of flow.nodes) {
    if (node.layer === null) yield node;
    else if (node.operation?.names.length !== 1) firstOfSeveral.set(node.id, node.layer);
  }
  for (const { name, ids } of graph.layers)
    for (const id of ids) if ((firstOfSeveral.get(id) ?? name) === name) yield flow.nodes.at(flow.positionOf(id));
}

export function* dotLines(modules: SpirvModule[]): IterableIterator<string> {
  yield "digraph {";
  yield '  node [shape=box, style=rounded, fontname="sans-serif"];';
  yield '  edge [fontname="sans-serif", fontsize=9];';
  let clusters = 0;
  const open = (indent: string, label: string): string[] => [
    `${indent}subgraph cluster_${clusters++} {`,
    `${indent}  label=${quoted(label)};`,
  ];
  for (const module of modules) {
    const detailsOf = detailsIn(module);
    const tooltipOf = (id: number): string =>
      detailsOf(id)
        .map((detail) => detail.join(": "))
        .join("; ");
    for (const graph of listGraphs(module)) {
      const flow = new Flow(graph);
      const name = (key: string): string => `"${module.index}/${graph.id}/${key}"`;
      yield* open("  ", graph.names[0] || explorerGraphId(module.index, graph));
      let openLayer: string | null = null;
      for (const { key, kind, id, label, layer } of byLayer(graph, flow)) {
        if (layer !== null && layer !== openLayer) {
          if (openLayer !== null) yield "    }";
          yield* open("    ", layer);
          openLayer = layer;
        }
        const tooltip = kind === "operation" ? tooltipOf(id) : "";
        const extra = kind !== "operation" ? ", shape=ellipse" : tooltip && `, tooltip=${quoted(tooltip, 2000)}`;
        yield `      ${name(key)} [label=${quoted(`${label} %${id}`)}${extra}];`;
      }
      if (openLayer !== null) yield "    }";
      for (const node of flow.nodes)
        for (const { from, to, label } of flow.edgesInto(node))
          yield `    ${name(from)} -> ${name(to)} [label=${quoted(label)}];`;
      yield "  }";
    }
  }
  yield "}";
}
