import { addTo } from "../base/collections.js";
import { clip } from "../base/errors.js";
import { LazyList } from "../base/lazy-list.js";
import type { Graph, SpirvModule } from "../index.js";
import { attributesOf, parseName, weightsOf } from "../index.js";
import { attributeText, nameText, nodeTexts, placeText, tensorText, weightPlaceText } from "./describe.js";
import { type FlowNode, flowOf } from "./flow.js";
import { LayerPaths } from "./layer-path.js";
import { printable } from "./printable.js";
import { ownFrame } from "./python-frames.js";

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

/** For each operator of a module, its attributes and then its weights, as names and texts. */
function detailsIn(module: SpirvModule): (id: number) => [name: string, text: string][] {
  const weights = new Map<number, [string, string][]>();
  for (const weight of weightsOf(module)) {
    const detail: [string, string] = [`weight %${weight.id}`, `${tensorText(weight)}, ${weightPlaceText(weight)}`];
    for (const id of weight.operations) addTo(weights, id, detail);
  }
  return (id) => [
    ...Object.entries(attributesOf(module, id)).map(([name, value]): [string, string] => [name, attributeText(value)]),
    ...(weights.get(id) ?? []),
  ];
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
    pairs.flatMap(([key, value]) => (value === null ? [] : [{ key, value }]));
  const graphs = modules.flatMap((module) => {
    const detailsOf = detailsIn(module);
    return module.graphs.map((graph) => {
      const { nodes, edges } = flowOf(graph);
      const incoming = new Map<string, ExplorerNode["incomingEdges"]>();
      for (const { from, to, result, input } of edges)
        addTo(incoming, to, { sourceNodeId: from, sourceNodeOutputId: `${result}`, targetNodeInputId: `${input}` });
      return {
        id: explorerGraphId(module.index, graph),
        nodes: LazyList.from(nodes, ({ key, id, label, layer, operation, results, tensorNames }) => ({
          id: key,
          label,
          namespace: paths.first(operation?.names ?? []).parts.join("/"),
          attrs: attributes([
            ["id", `%${id}`],
            ["layer", layer],
            ...(operation?.names ?? []).map((name): [string, string] => ["name", nameText(name)]),
            ["node", operation?.names.map(parseName).flatMap(nodeTexts).join("; ") || null],
            ["source", operation && sourceText(module, id)],
            ...(operation ? detailsOf(id) : []),
          ]),
          incomingEdges: incoming.get(key) ?? [],
          outputsMetadata: results.map((shape, at) => ({
            id: `${at}`,
            attrs: attributes([
              ["tensor_shape", shape],
              ["tensor_name", tensorNames[at]],
            ]),
          })),
        })),
      };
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
    for (const graph of module.graphs) {
      const { nodes, edges } = flowOf(graph);
      const name = (key: string): string => `"${module.index}/${graph.id}/${key}"`;
      const layers = new Map<string | null, FlowNode[]>();
      for (const node of nodes) addTo(layers, node.layer, node);
      yield* open("  ", graph.names[0] || explorerGraphId(module.index, graph));
      for (const [layer, members] of layers) {
        if (layer !== null) yield* open("    ", layer);
        for (const { key, kind, id, label } of members) {
          const tooltip = kind === "operation" ? tooltipOf(id) : "";
          const extra = kind !== "operation" ? ", shape=ellipse" : tooltip && `, tooltip=${quoted(tooltip, 2000)}`;
          yield `      ${name(key)} [label=${quoted(`${label} %${id}`)}${extra}];`;
        }
        if (layer !== null) yield "    }";
      }
      for (const { from, to, label } of edges) yield `    ${name(from)} -> ${name(to)} [label=${quoted(label)}];`;
      yield "  }";
    }
  }
  yield "}";
}
