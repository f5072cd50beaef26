import { addTo, lastAtOrBelow } from "../../core/base/collections.js";
import type { Graph } from "../../core/graph/types.js";
import type { FlowEdge, FlowNode } from "../../jobs/export/flow.js";
import { flowOf } from "../../jobs/export/flow.js";
import { type LayerPath, layerPaths } from "../../jobs/text/layer-path.js";
import type { SpirvModule } from "../../model/module.js";
import type { ShortNames } from "../ui/short-names.js";

/** A run of the tree's leaves. Every item's leaves are consecutive. */
export interface Span {
  first: number;
  end: number;
}

interface Placed extends Span {
  /** In the address. */
  place: string;
  /** Its path below its parent. */
  name: string;
  parent?: Group;
}

/** An operator, input or output. */
export interface Leaf extends Placed {
  node: FlowNode;
  path: LayerPath;
  /** Its operator's row in the module; -1 for an input or an output. */
  row: number;
  /** The shape of its largest constant that is a matrix or more. */
  weights?: string;
  inputs: Wire[];
  outputs: Wire[];
}

/** The operators whose layers start with one path. */
export interface Group extends Placed {
  fullName: string;
  /** No child needs a later one. */
  children: Item[];
  /** Of its children, once they have been drawn. */
  shortNames?: ShortNames;
}

export type Item = Leaf | Group;

export interface Wire {
  from: Leaf;
  to: Leaf;
  edge: FlowEdge;
}

interface Box {
  part: string | undefined;
  order: number;
  members: Leaf[];
  /** Whether another box needs it yet. */
  isNeeded: boolean;
}

const NO_PATH: LayerPath = { parts: [], separator: "/" };

export const isGroup = (item: Span): item is Group => "children" in item;

/**
 * Sorts leaves into boxes by one part of their paths. A layer that both feeds another and needs it becomes two boxes,
 * so that the boxes never form a cycle.
 */
function boxesOf(leaves: Leaf[], depth: number): Box[] {
  const boxes: Box[] = [];
  const latest = new Map<string | undefined, Box>();
  const boxOf = new Map<Leaf, Box>();
  for (const [order, leaf] of leaves.entries()) {
    const part = leaf.path.parts[depth];
    let box = part === undefined ? undefined : latest.get(part);
    const needed = leaf.inputs.flatMap(({ from }) => boxOf.get(from) ?? []);
    if (box && needed.some((other) => other.order > (box as Box).order)) {
      if (box.isNeeded) box = undefined;
      else box.order = order;
    }
    if (!box) {
      box = { part, order, members: [], isNeeded: false };
      boxes.push(box);
      latest.set(part, box);
    }
    for (const other of needed) other.isNeeded ||= other !== box;
    box.members.push(leaf);
    boxOf.set(leaf, box);
  }
  return boxes.sort((a, b) => a.order - b.order);
}

/** How many parts the paths have in common, given that they have `depth`. */
function sharedDepth(leaves: Leaf[], depth: number): number {
  const { parts } = leaves[0]?.path ?? NO_PATH;
  let shared = depth;
  while (shared < parts.length && leaves.every(({ path }) => path.parts[shared] === parts[shared])) shared++;
  return shared;
}

const spell = ({ parts, separator }: LayerPath, start: number, end?: number): string =>
  parts.slice(start, end).join(separator);

/** A part that is only a number, as in `features.3`, means little without the one before it. */
const nameFrom = (path: LayerPath, start: number, end?: number): string =>
  spell(path, /^\d+$/.test(path.parts[start]) ? Math.max(start - 1, 0) : start, end);

function weightsOf(shapes: ((number | null)[] | null | undefined)[]): string | undefined {
  const sizeOf = (shape: (number | null)[]): number => shape.reduce((size: number, each) => size * (each ?? 1), 1);
  const matrices = shapes.flatMap((shape) => (shape && shape.length > 1 && sizeOf(shape) > 1 ? [shape] : []));
  return matrices
    .sort((a, b) => sizeOf(b) - sizeOf(a))[0]
    ?.map((each) => each ?? "?")
    .join("x");
}

/** A graph's operators, nested by the paths of their layers. */
export class Tree {
  readonly root: Group;
  readonly leaves: Leaf[] = [];
  readonly byPlace = new Map<string, Item>();
  readonly byRow = new Map<number, Leaf>();
  /** By path. A path has several groups where other layers run between its operators. */
  readonly namesakes = new Map<string, Group[]>();

  constructor({ code }: SpirvModule, graph: Graph) {
    const { nodes, edges } = flowOf(graph);
    const pathOf = layerPaths();
    const shapes = new Map(graph.constants.map(({ id, shape }) => [id, shape]));
    const leaves = nodes.map((node): Leaf => {
      const { operation } = node;
      const [path, row] = operation ? [pathOf(operation.names), code.rowAt(operation.offset)] : [NO_PATH, -1];
      return {
        place: node.key.replace(" ", ":"),
        name: "",
        first: 0,
        end: 0,
        parent: undefined,
        node,
        path,
        row,
        weights: weightsOf(operation?.inputs.map(({ from }) => shapes.get(from)) ?? []),
        inputs: [],
        outputs: [],
      };
    });
    const byKey = new Map(leaves.map((leaf) => [leaf.node.key, leaf]));
    for (const edge of edges) {
      const wire = { from: byKey.get(edge.from) as Leaf, to: byKey.get(edge.to) as Leaf, edge };
      wire.from.outputs.push(wire);
      wire.to.inputs.push(wire);
    }
    // What every name starts with says nothing, and would only be one box around the whole.
    const named = leaves.filter(({ path }) => path.parts.length > 0);
    const longest = named.reduce((most, { path }) => Math.max(most, path.parts.length), 1);
    const depth = Math.min(sharedDepth(named, 0), longest - 1);
    this.root = {
      place: "",
      name: "",
      fullName: spell(named[0]?.path ?? NO_PATH, 0, depth),
      first: 0,
      end: 0,
      children: [],
    };
    this.fill(this.root, leaves, depth);
  }

  /** The module's rows of an item's operators. */
  rowsOf({ first, end }: Span): number[] {
    const rows: number[] = [];
    for (let at = first; at < end; at++) if (this.leaves[at].row >= 0) rows.push(this.leaves[at].row);
    return rows;
  }

  private fill(group: Group, leaves: Leaf[], depth: number): void {
    group.first = this.leaves.length;
    group.children = boxesOf(leaves, depth).map(({ members }) => {
      const item = members.length === 1 ? this.addLeaf(members[0], depth) : this.addGroup(members, depth);
      item.parent = group;
      this.byPlace.set(item.place, item);
      return item;
    });
    group.end = this.leaves.length;
  }

  private addLeaf(leaf: Leaf, depth: number): Leaf {
    leaf.name = nameFrom(leaf.path, depth);
    leaf.first = this.leaves.length;
    leaf.end = this.leaves.push(leaf);
    if (leaf.row >= 0) this.byRow.set(leaf.row, leaf);
    return leaf;
  }

  /** A group that would hold only one other is merged with it. */
  private addGroup(members: Leaf[], depth: number): Group {
    const shared = sharedDepth(members, depth);
    const fullName = spell(members[0].path, 0, shared);
    const earlier = this.namesakes.get(fullName)?.length ?? 0;
    const place = `layer${earlier > 0 ? earlier + 1 : ""}:${fullName}`;
    const group: Group = {
      place,
      name: nameFrom(members[0].path, depth, shared),
      fullName,
      first: 0,
      end: 0,
      children: [],
    };
    addTo(this.namesakes, fullName, group);
    this.fill(group, members, shared);
    return group;
  }
}

/** The groups around an item, outermost first, without the root. */
export function ancestorsOf(item: Item | undefined): Group[] {
  const groups: Group[] = [];
  for (let group = item?.parent; group?.parent; group = group.parent) groups.unshift(group);
  return groups;
}

/** Finds which of some spans, in order, holds a leaf; -1 if none does. */
export function spanFinder(spans: Span[]): (leaf: Span) => number {
  const firsts = spans.map(({ first }) => first);
  return ({ first }) => {
    const position = lastAtOrBelow(firsts, first);
    return first < spans[position]?.end ? position : -1;
  };
}
