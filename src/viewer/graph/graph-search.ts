import { parseName } from "../../core/graph/names.js";
import type { Graph } from "../../core/graph/types.js";
import type { FlowNode } from "../../jobs/export/flow.js";
import { attributesText, nodeTexts, placeText, tensorText } from "../../jobs/text/describe.js";
import type { SpirvModule } from "../../model/module.js";
import { attributesOf } from "../../model/operators.js";
import { exactRows, showing } from "../queries.js";
import type { Leaf, Tree } from "./tree.js";

const MOST_DETAILED = 20_000;

/** Finds a graph's operators, inputs and outputs. */
export class GraphSearch {
  private builtTexts?: string[];
  private readonly constants: Map<number, string>;

  constructor(
    private readonly module: SpirvModule,
    graph: Graph,
    private readonly tree: Tree,
  ) {
    this.constants = new Map(graph.constants.map((constant) => [constant.id, tensorText(constant)]));
  }

  /** What `lookup` and `find` give, and then whatever else shows the text. */
  find(text: string): Leaf[] {
    const { module, tree } = this;
    const ids = new Set(exactRows(module, text).map((row) => module.code.ids[row]));
    // A weight has no node, so it is found as the operators that use it. An output has its operator's id.
    const uses = ({ from }: { from: number }): boolean => ids.has(from) && !tree.byPlace.has(`${from}`);
    const isExact = ({ node }: Leaf): boolean =>
      node.kind === "output" ? node.label === text : ids.has(node.id) || !!node.operation?.inputs.some(uses);
    const exact = tree.leaves.filter(isExact);
    const has = showing(text, exact.length > 0, (test) => this.texts.some(test));
    if (!has) return exact;
    const { texts } = this;
    return [...new Set(exact.concat(tree.leaves.filter((_, at) => has(texts[at]))))];
  }

  private get texts(): string[] {
    this.builtTexts ??= this.tree.leaves.map((leaf) => this.textOf(leaf));
    return this.builtTexts;
  }

  /** Its attributes and the types of its weights. */
  private settingsOf({ id, operation }: FlowNode): string[] {
    if (!operation) return [];
    const attributes = attributesOf(this.module, id);
    const data = operation.inputs.filter(
      ({ operand, from }) => this.constants.has(from) && !Object.hasOwn(attributes, operand ?? ""),
    );
    return [attributesText(attributes), ...data.map(({ operand, from }) => `${operand} ${this.constants.get(from)}`)];
  }

  private textOf({ node, row }: Leaf): string {
    const names = node.operation?.names.filter((name) => name.includes("{")).map(parseName) ?? [];
    const location = names.length > 0 && this.module.lookupRow(row);
    const frames = location
      ? [location, ...location.callers].map((frame) => `${placeText(frame)} in ${frame.function}`)
      : [];
    const plainNames = node.operation?.names.filter((name) => !name.includes("{")) ?? [];
    return [
      `%${node.id} ${node.label}`,
      node.layer,
      ...plainNames,
      ...node.results,
      ...node.tensorNames,
      ...names.flatMap(nodeTexts),
      ...frames,
      ...(this.tree.leaves.length <= MOST_DETAILED ? this.settingsOf(node) : []),
    ].join("\n");
  }
}
