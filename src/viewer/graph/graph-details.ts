import { distinct } from "../../core/base/collections.js";
import { parseName } from "../../core/graph/names.js";
import type { Graph } from "../../core/graph/types.js";
import type { Location } from "../../core/lookup/location.js";
import { attributeText, nameText, nodeTexts, placeText, tensorText } from "../../jobs/text/describe.js";
import type { Place } from "../../jobs/text/python-frames.js";
import { modelFrames } from "../../jobs/text/python-frames.js";
import type { SpirvModule } from "../../model/module.js";
import { attributesOf } from "../../model/operators.js";
import { link } from "../address.js";
import { type Costs, costName, describeCosts } from "../cost/costs.js";
import type { Part } from "../files/open-model.js";
import { badgeOf, type Findings, type LayerFinding, oneOfEach, openingAt } from "../runs/findings.js";
import type { SegmentFlow } from "../segments/segment-flow.js";
import { fact, heading, section, textSection } from "../ui/details.js";
import { type Child, counted, html, span } from "../ui/dom.js";
import { ancestorsOf, type Group, type Item, isGroup, type Leaf, type Tree, type Wire } from "./tree.js";

function leafLink({ place, node }: Leaf): Child {
  return link(node.operation ? `%${node.id} ${node.label}` : node.label, { at: place });
}

function leafItem(leaf: Leaf): Child[] {
  return [leafLink(leaf), " ", span("faint", leaf.path.parts.join(leaf.path.separator))];
}

function frameItem(frame: Place): Child[] {
  const text = placeText(frame);
  // What comes before an installed package is the same in every frame.
  const short = text.replace(/^.*[\\/](site|dist)-packages[\\/]/, "");
  const place =
    frame.file === null ? text : link(short, { q: `${frame.file}:${frame.line}`, at: undefined }, { title: text });
  return [place, frame.function && span("faint", ` in ${frame.function}`)];
}

/** What the details panel says of a graph, a group of layers or an operator. */
export class GraphDetails {
  costs: Costs[] = [];
  /** By row, from the comparison that is shown. */
  findings = new Map<number, LayerFinding>();
  /** Of all the parts of the model. */
  comparisons: Findings[] = [];

  constructor(
    private readonly module: SpirvModule,
    private readonly graph: Graph,
    private readonly tree: Tree,
    private readonly flow: SegmentFlow,
  ) {}

  overview(): Child[] {
    const { graph, tree } = this;
    const ports = (kind: string): Leaf[] => tree.leaves.filter(({ node }) => node.kind === kind);
    const portItem = (leaf: Leaf): Child[] => [leafLink(leaf), " ", span("faint", tensorText(this.portOf(leaf)))];
    const counts = `${counted(graph.operations.length, "operator")}${graph.layers.length > 0 ? ` in ${counted(graph.layers.length, "layer")}` : ""}`;
    return [
      ...heading(
        nameText(graph.names[0] ?? "") || graph.entryPoints[0] || `Graph %${graph.id}`,
        counts,
        `Click to see where something came from.${tree.namesakes.size > 0 ? " Double-click a group to open it." : ""}`,
      ),
      ...this.verdicts(),
      section("Cost", this.costs, ({ measure, total }) => fact(costName(measure, this.costs), measure.text(total))),
      section("Inputs", ports("input"), portItem),
      section("Outputs", ports("output"), portItem),
    ];
  }

  item(item: Item): Child[] {
    return isGroup(item) ? this.group(item) : item.node.operation ? this.operator(item) : this.port(item);
  }

  private verdicts(): Child[] {
    const all = oneOfEach(this.comparisons);
    const runs = all.filter(({ results }) => results.kind === "errors");
    const isHere = ({ module, graph }: Part): boolean => module === this.module && graph?.id === this.graph.id;
    return [
      runs.length > 0 &&
        !runs.some(({ parts }) => parts.some(isHere)) &&
        html("p", {}, span("badge unchecked", "Not checked"), " No run that is open covers this graph."),
      section("Findings", all, (findings) => [
        badgeOf(findings),
        " ",
        link(findings.name, openingAt(findings)),
        html("div", { class: "sentence" }, findings.verdict[0]),
      ]),
    ];
  }

  private portOf({ node }: Leaf): Graph["inputs"][number] {
    const { inputs, outputs } = this.graph;
    return node.kind === "output"
      ? outputs[Number(node.key.split(" ")[1])]
      : (inputs.find(({ id }) => id === node.id) as Graph["inputs"][number]);
  }

  private breadcrumbs(item: Item): Child {
    const groups = ancestorsOf(item);
    return (
      groups.length > 0 &&
      html("nav", { "aria-label": "Enclosing groups" }, ...groups.map(({ name, place }) => link(name, { at: place })))
    );
  }

  private costSections(item: Item): Child[] {
    return describeCosts(this.costs, this.tree.rowsOf(item), (row) => {
      const leaf = this.tree.byRow.get(row);
      return leaf ? leafItem(leaf) : [`%${this.module.code.ids[row]} of another graph`];
    });
  }

  private group(group: Group): Child[] {
    const { tree } = this;
    const chosen = this.costs.find(({ isChosen }) => isChosen);
    const leaves = tree.leaves.slice(group.first, group.end);
    const isOutside = ({ first }: Leaf): boolean => first < group.first || first >= group.end;
    const sources = new Map(
      leaves.flatMap(({ inputs }) => inputs.filter(({ from }) => isOutside(from))).map((wire) => [wire.from, wire]),
    );
    const users = new Set(leaves.flatMap(({ outputs }) => outputs.map(({ to }) => to).filter(isOutside)));
    const rows = tree.rowsOf(group);
    const hottest = chosen?.measure.of(rows)?.value ? tree.byRow.get(chosen.hottest(rows)) : undefined;
    const pieces = tree.namesakes.get(group.fullName) ?? [];
    return [
      this.breadcrumbs(group),
      ...heading(group.fullName, counted(leaves.length, "operator")),
      section(
        "Layers that were compared",
        distinct(rows.flatMap((row) => this.findings.get(row) ?? [])),
        ({ name, address, brief }) => [link(name, address ?? {}), " ", span("faint", brief)],
      ),
      ...this.costSections(group),
      section("Costliest operator", hottest ? [hottest] : [], leafItem),
      section(
        "Other parts of it",
        pieces.filter((piece) => piece !== group),
        (piece) => [link(`part ${pieces.indexOf(piece) + 1}`, { at: piece.place })],
      ),
      section("Inputs", [...sources.values()], (wire) => this.sourceItem(wire)),
      section("Used by", [...users], leafItem),
      section("Holds", group.children, (child) =>
        isGroup(child) ? [link(child.name, { at: child.place })] : [leafLink(child), " ", span("faint", child.name)],
      ),
    ];
  }

  private sourceItem({ from, edge }: Wire): Child[] {
    return [leafLink(from), " ", span("faint", edge.label)];
  }

  /** Its id leads to all the operators that share it. */
  private constantItem(id: number): Child[] {
    const type = this.graph.constants.find((constant) => constant.id === id);
    const name = nameText(this.module.lookup(id)?.tensorNames[0] ?? "");
    return [type && `${tensorText(type)} `, link(`%${id}`, { q: `%${id}` }, { title: name })];
  }

  private port(leaf: Leaf): Child[] {
    const port = this.portOf(leaf);
    const { node, inputs, outputs } = leaf;
    const { flow } = this;
    const isInput = node.kind === "input";
    return [
      ...heading(node.label, `${node.kind} ${port.position ?? ""}, %${node.id}`),
      textSection("Tensor", [
        tensorText(port),
        port.binding !== null && `set ${port.set ?? 0}, binding ${port.binding}`,
      ]),
      section("Produced by", inputs, ({ from }) => leafItem(from)),
      section("Used by", [...new Set(outputs.map(({ to }) => to))], leafItem),
      section(isInput ? "Comes from segment" : "Goes to segment", flow.across(port, isInput), ([position, tensor]) => {
        const address = flow.addressOf(position, tensor);
        return [address ? link(flow.nameOf(position), address) : flow.nameOf(position)];
      }),
    ];
  }

  private operator(leaf: Leaf): Child[] {
    const { node, inputs, outputs } = leaf;
    const operation = node.operation as Graph["operations"][number];
    const location = this.module.lookupRow(leaf.row) as Location;
    const names = operation.names.map(parseName);
    const frames = location.line === null ? [] : modelFrames(location);
    const attributes = attributesOf(this.module, node.id);
    const isFed = (at: number): boolean => inputs.some(({ edge }) => edge.input === at);
    const data = [...operation.inputs.entries()].filter(
      ([at, { operand }]) => isFed(at) || !Object.hasOwn(attributes, operand ?? ""),
    );
    const isPython = names.some(({ parts }) => parts.some(({ kind }) => kind === "executorch"));
    return [
      this.breadcrumbs(leaf),
      ...heading(`%${node.id} ${node.label}`),
      ...(this.findings.get(leaf.row)?.describe() ?? []),
      textSection(
        "Layer",
        parseName(operation.layer ?? "").parts.map(({ text }) => text),
      ),
      section(isPython ? "Python stack" : "Source", frames, frameItem),
      ...this.costSections(leaf),
      section("Inputs", data, ([at, { operand, from }]) => {
        const wire = inputs.find(({ edge }) => edge.input === at);
        return fact(operand ?? "?", ...(wire ? this.sourceItem(wire) : this.constantItem(from)));
      }),
      section("Result", [...node.results.entries()], ([at, text]) => [
        text,
        " ",
        span("faint", node.tensorNames[at] !== nameText(operation.names[0] ?? "") && node.tensorNames[at]),
      ]),
      section("Used by", [...new Set(outputs.map(({ to }) => to))], leafItem),
      section("Attributes", Object.entries(attributes), ([name, value]) => fact(name, attributeText(value))),
      textSection("Node", names.flatMap(nodeTexts)),
      textSection(
        "Other names",
        names.filter(({ layer }) => layer !== operation.layer).map(({ raw }) => nameText(raw)),
      ),
      textSection("Byte in the module", [`0x${operation.offset.toString(16)}`]),
    ];
  }
}
