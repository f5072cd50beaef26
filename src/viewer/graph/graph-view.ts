import type { Graph } from "../../graph/types.js";
import type { Location } from "../../model/location.js";
import type { SpirvModule } from "../../model/module.js";
import { placeText } from "../../text/describe.js";
import { ownFrame } from "../../text/python-frames.js";
import type { Grouping } from "../cost/cost-rows.js";
import { CostTable } from "../cost/cost-table.js";
import { Costs } from "../cost/costs.js";
import type { Measure } from "../cost/measure.js";
import { sizeMeasures } from "../cost/sizes.js";
import type { SegmentFlow } from "../segments/segment-flow.js";
import { Details } from "../ui/details.js";
import type { Child } from "../ui/dom.js";
import { splitPanes } from "../ui/panes.js";
import type { View } from "../view.js";
import type { Folds } from "./folds.js";
import { GraphDetails } from "./graph-details.js";
import { GraphSearch } from "./graph-search.js";
import { Picture } from "./picture.js";
import { isGroup, type Leaf, Tree } from "./tree.js";

/** The ways to sum a graph's costs. The first is the one to open with. */
function groupingsOf(module: SpirvModule, graph: Graph, tree: Tree): Grouping[] {
  const leafOf = (row: number): Leaf => tree.byRow.get(row) as Leaf;
  const lineOf = (row: number): string | null => {
    const frame = ownFrame(module.lookupRow(row) as Location);
    return frame.line === null ? null : placeText({ file: frame.file, line: frame.line });
  };
  const byOperator: Grouping[] = [
    { noun: "Operator", nameOf: (row) => `%${leafOf(row).node.id} ${leafOf(row).node.label}` },
    { noun: "Type", nameOf: (row) => leafOf(row).node.label },
  ];
  if (graph.layers.length === 0) return byOperator;
  return [
    { noun: "Layer", nameOf: (row) => leafOf(row).node.layer },
    ...byOperator,
    { noun: "Line", nameOf: lineOf, isPath: true },
  ];
}

/** A graph's costs, its picture, and the details of what is picked in either. */
export class GraphView implements View {
  readonly element: HTMLElement;
  readonly ownMeasures: Measure[];
  private readonly tree: Tree;
  private readonly rows: number[];
  private readonly table: CostTable;
  private readonly picture: Picture;
  private readonly describe: GraphDetails;
  private readonly finder: GraphSearch;
  private readonly details = new Details();

  constructor(module: SpirvModule, graph: Graph, folds: Folds, flow: SegmentFlow) {
    const tree = new Tree(module, graph);
    this.tree = tree;
    this.rows = tree.rowsOf(tree.root);
    this.ownMeasures = sizeMeasures(module, (row) => tree.byRow.has(row));
    this.table = new CostTable({
      noun: "operator",
      rows: this.rows,
      groupings: groupingsOf(module, graph, tree),
      placeOf: (row) => `${module.code.ids[row]}`,
    });
    this.picture = new Picture(tree, folds);
    this.describe = new GraphDetails(module, graph, tree, flow);
    this.finder = new GraphSearch(module, graph, tree);
    this.element = splitPanes("graph", [this.table.element, this.picture.element, this.details.element], [27, 50, 23]);
  }

  search(text: string): string[] {
    const found = text === "" ? [] : this.finder.find(text);
    this.picture.markFound(found);
    this.table.filter(text === "" ? undefined : found.map(({ row }) => row).filter((row) => row >= 0));
    return found.map(({ place }) => place);
  }

  select(place = "", instead?: Child[]): void {
    const item = this.tree.byPlace.get(place);
    this.picture.select(item);
    this.table.select(item && !isGroup(item) ? item.row : -1);
    this.details.show(item ? this.describe.item(item) : (instead ?? this.describe.overview()));
  }

  showCost(measures: Measure[], chosen: Measure | undefined): void {
    this.describe.costs = measures.map((measure) => new Costs(measure, this.rows, measure === chosen));
    const costs = this.describe.costs.find(({ isChosen }) => isChosen);
    this.table.show(measures, costs);
    this.picture.showCosts(costs);
  }
}
