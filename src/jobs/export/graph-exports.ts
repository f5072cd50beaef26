import { groupBy, lastAtOrBelow } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import { parseName } from "../../core/graph/names.js";
import type { Graph } from "../../core/graph/types.js";
import type { SpirvModule } from "../../model/module.js";
import { attributesOf, operatorCosts } from "../../model/operators.js";
import { weightsOf } from "../../model/weights.js";
import { attributeText, nameText, nodeTexts, placeText, tensorText, weightPlaceText } from "../text/describe.js";
import { layerPaths } from "../text/layer-path.js";
import { printable } from "../text/printable.js";
import { ownFrame } from "../text/python-frames.js";
import { type FlowEdge, type FlowNode, flowOf } from "./flow.js";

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
  const weights = weightsOf(module).map(
    (weight): Detail => [`weight %${weight.id}`, `${tensorText(weight)}, ${weightPlaceText(weight)}`],
  );
  return (id) => {
    const row = module.code.rowOf(id);
    const at = lastAtOrBelow(rows, row);
    const uses = rows[at] === row ? weightUses.slice(weightStarts[at], weightStarts[at + 1]).sort() : [];
    return [
      ...Object.entries(attributesOf(module, id)).map(([name, value]): Detail => [name, attributeText(value)]),
      ...Array.from(uses, (position) => weights[position]),
    ];
  };
}

type ExplorerNode = ModelExplorerFile["graphs"][number]["nodes"][number];

/** The modules' graphs as a file for Google's Model Explorer, titled `label`. */
export function toModelExplorer(modules: SpirvModule[], label: string): ModelExplorerFile {
  const pathOf = layerPaths();
  const attributes = (pairs: [string, string | null][]): Attributes =>
    pairs.filter((pair): pair is Detail => pair[1] !== null).map(([key, value]) => ({ key, value }));
  const graphs = modules.flatMap((module) => {
    const detailsOf = detailsIn(module);
    const nodeOf = (node: FlowNode, edges: FlowEdge[] = []): ExplorerNode => {
      const { key, id, label, layer, operation, results, tensorNames } = node;
      return {
        id: key,
        label,
        namespace: pathOf(operation?.names ?? []).parts.join("/"),
        attrs: attributes([
          ["id", `%${id}`],
          ["layer", layer],
          ...(operation?.names ?? []).map((name): Detail => ["name", nameText(name)]),
          ["node", operation?.names.map(parseName).flatMap(nodeTexts).join("; ") || null],
          ["source", operation && sourceText(module, id)],
          ...(operation ? detailsOf(id) : []),
        ]),
        incomingEdges: edges.map(({ from, result, input }) => ({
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
    return module.graphs.map((graph) => {
      const { nodes, edges } = flowOf(graph);
      const incoming = groupBy(edges, ({ to }) => to);
      return {
        id: explorerGraphId(module.index, graph),
        nodes: nodes.map((node) => nodeOf(node, incoming.get(node.key))),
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
      yield* open("  ", graph.names[0] || explorerGraphId(module.index, graph));
      const lineOf = ({ key, kind, id, label }: FlowNode): string => {
        const tooltip = kind === "operation" ? tooltipOf(id) : "";
        const extra = kind !== "operation" ? ", shape=ellipse" : tooltip && `, tooltip=${quoted(tooltip, 2000)}`;
        return `      ${name(key)} [label=${quoted(`${label} %${id}`)}${extra}];`;
      };
      yield* nodes.filter(({ layer }) => layer === null).map(lineOf);
      for (const [layer, members] of groupBy(nodes, (node) => node.layer))
        yield* [...open("    ", layer), ...members.map(lineOf), "    }"];
      for (const { from, to, label } of edges) yield `    ${name(from)} -> ${name(to)} [label=${quoted(label)}];`;
      yield "  }";
    }
  }
  yield "}";
}
