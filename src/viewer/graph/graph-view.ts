import type { Graph } from "../../core/graph/types.js";
import { Operators } from "../../jobs/profile/operators.js";
import { parseQuery } from "../../model/find/query.js";
import type { SpirvModule } from "../../model/module.js";
import { type Grouping, groupingBy } from "../cost/cost-rows.js";
import { CostTable } from "../cost/cost-table.js";
import { costsOf } from "../cost/costs.js";
import { Measure } from "../cost/measure.js";
import { sizeMeasures } from "../cost/sizes.js";
import type { LayerFinding } from "../runs/findings.js";
import { FindingsPane } from "../runs/findings-pane.js";
import type { SegmentFlow } from "../segments/segment-flow.js";
import { Details } from "../ui/details.js";
import { type Child, html } from "../ui/dom.js";
import { splitPanes } from "../ui/panes.js";
import type { Scroll } from "../ui/virtual-list.js";
import type { Overlays, View } from "../view.js";
import { byCost, byFindings } from "./colouring.js";
import type { Folds } from "./folds.js";
import { followItem } from "./follow-item.js";
import { GraphDetails } from "./graph-details.js";
import { GraphSearch } from "./graph-search.js";
import { Picture } from "./picture.js";
import { isGroup, Tree } from "./tree.js";

/** The ways to sum a graph's costs. The first is the one to open with. */
function groupingsOf(module: SpirvModule, graph: Graph): Grouping[] {
  const { code } = module;
  const operators = new Operators(module);
  const byOperator: Grouping[] = [
    { noun: "Operator", nameOf: (row) => `%${code.ids[row]} ${code.opName(row)}` },
    groupingBy(operators, "op", "Type"),
  ];
  if (graph.layers.length === 0) return byOperator;
  return [groupingBy(operators, "layer", "Layer"), ...byOperator, groupingBy(operators, "line", "Line")];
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
  private readonly findings = new FindingsPane((details) => this.details.show(details));
  private readonly side = html("div", { class: "pane lenses" });
  private scrolls?: { table: Scroll; findings: Scroll; details: number };

  constructor(
    private readonly module: SpirvModule,
    graph: Graph,
    folds: Folds,
    flow: SegmentFlow,
  ) {
    const tree = new Tree(module, graph);
    this.tree = tree;
    this.rows = tree.rowsOf(tree.root);
    this.ownMeasures = sizeMeasures(module, (row) => tree.byRow.has(row));
    this.table = new CostTable({
      noun: "operator",
      rows: this.rows,
      groupings: groupingsOf(module, graph),
      placeOf: (row) => `${module.code.ids[row]}`,
    });
    this.picture = new Picture(tree, folds);
    this.describe = new GraphDetails(module, graph, tree, flow);
    this.finder = new GraphSearch(module, graph, tree);
    this.element = splitPanes("graph", [this.side, this.picture.element, this.details.element], [27, 50, 23]);
  }

  search(text: string): string[] {
    const found = text === "" ? [] : this.finder.find(text);
    this.picture.markFound(found);
    this.table.filter(text === "" ? undefined : found.map(({ row }) => row).filter((row) => row >= 0));
    return found.map(({ place }) => place);
  }

  placeFor(text: string): string | undefined {
    const query = parseQuery(text);
    const place = query.kind === "id" ? `${query.number}` : text;
    return this.tree.byPlace.has(place) ? place : undefined;
  }

  follow(place: string, earlier: View): string | undefined {
    const item = earlier instanceof GraphView && earlier.tree.byPlace.get(place);
    return item ? followItem(item, earlier.tree, this.tree)?.place : undefined;
  }

  select(place = "", instead: Child[] | undefined, isAsked: boolean): void {
    const item = this.tree.byPlace.get(place);
    const row = item && !isGroup(item) ? item.row : -1;
    this.picture.select(item, isAsked);
    this.table.select(row);
    this.picture.markRelated(this.table.pickedRows);
    this.findings.select(this.describe.findings.get(row));
    const selected = item ? this.describe.item(item) : instead;
    this.details.show(selected ?? this.describe.overview(), !selected);
  }

  show(overlays: Overlays): void {
    const { chosen } = overlays;
    const findings = chosen instanceof Measure ? undefined : chosen;
    const byRow = new Map<number, LayerFinding>();
    for (const layer of findings?.layers ?? [])
      for (const [module, row] of layer.operators) if (module === this.module) byRow.set(row, layer);
    this.describe.findings = byRow;
    this.describe.comparisons = overlays.comparisons;
    this.describe.costs = costsOf(overlays, this.rows);
    const costs = this.describe.costs.find(({ isChosen }) => isChosen);
    const pane = findings ? this.findings.element : this.table.element;
    if (!pane.isConnected) this.side.replaceChildren(pane);
    this.table.show(overlays, costs);
    this.findings.show(overlays, findings);
    this.picture.colour(findings ? byFindings(findings, byRow) : costs && byCost(costs));
  }

  noteScroll(): void {
    this.scrolls = {
      table: this.table.list.scroll,
      findings: this.findings.list.scroll,
      details: this.details.element.scrollTop,
    };
  }

  scrollLike(earlier: View): void {
    if (!(earlier instanceof GraphView) || !earlier.scrolls) return;
    const { table, findings, details } = earlier.scrolls;
    this.table.sortLike(earlier.table);
    this.table.list.restore(table);
    this.findings.list.restore(findings);
    this.details.element.scrollTop = details;
    this.picture.lookLike(earlier.picture);
  }
}
