import { type Item, isGroup, type Leaf, type Tree } from "./tree.js";

const inRunOrder = ({ leaves }: Tree): Leaf[] => leaves.toSorted((a, b) => a.node.id - b.node.id);

/** The item at the same position among those that are like it, if there are as many of those. */
function counterpart(leaf: Leaf, before: Leaf[], after: Leaf[], isLike: (each: Leaf) => boolean): Leaf | undefined {
  const [old, fresh] = [before, after].map((leaves) => leaves.filter(isLike));
  return old.length === fresh.length ? fresh[old.indexOf(leaf)] : undefined;
}

/** A rebuild numbers its operators anew. One is found again by its layer or, if only the names are new, by its position. */
export function followItem(item: Item, earlier: Tree, tree: Tree): Item | undefined {
  if (isGroup(item) || item.node.kind === "output") return tree.byPlace.get(item.place);
  const { kind, label, layer } = item.node;
  const [before, after] = [earlier, tree].map(inRunOrder);
  if (kind === "input") return counterpart(item, before, after, ({ node }) => node.kind === kind);
  const isNamesake = ({ node }: Leaf): boolean => layer !== null && node.layer === layer && node.label === label;
  const namesake = counterpart(item, before, after, isNamesake) ?? after.find(isNamesake);
  const isOperator = ({ node }: Leaf): boolean => node.kind === "operation";
  const [old, fresh] = [before, after].map(
    (leaves) => `${leaves.filter(isOperator).map(({ node }) => [node.label, node.results])}`,
  );
  return namesake ?? (old === fresh ? counterpart(item, before, after, isOperator) : undefined);
}
