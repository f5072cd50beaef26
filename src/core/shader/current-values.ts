// Which id holds a variable at one instruction, from the DebugValues on every path that leads there.
import { cached, lastAtOrBelow } from "../base/collections.js";
import { type Block, findBlocks } from "../code/blocks.js";
import type { Body, InstructionTable } from "../code/table.js";
import type { Binding, Piece } from "./variable.js";

interface Flow {
  blocks: Block[];
  starts: number[];
  reachable: Set<Block>;
}

/** Each member costs a walk of the function, so a variable in more pieces than this is given as unknown. */
const MOST_MEMBERS = 1024;

/** Whether `member`, such as ".a[2]", is `whole` or a part of it. */
export function isWithin(member: string, whole: string): boolean {
  return member.startsWith(whole) && (member.length === whole.length || ".[{".includes(member[whole.length]));
}

export class CurrentValues {
  private readonly flows = new Map<Body, Flow>();

  constructor(private readonly code: InstructionTable) {}

  /** The pieces that hold a variable just before `row` runs. `bindings` are those of one copy of it, in module order. */
  at(row: number, bindings: Binding[]): Piece[] {
    const body = this.code.bodyAt(row);
    const here = bindings.filter((binding) => this.code.bodyAt(binding.row) === body);
    const members = [...new Set(here.map(({ member }) => member))].sort((a, b) => a.length - b.length);
    if (!body || members.length > MOST_MEMBERS) return [];

    const holders = new Map<string, Piece>();
    for (const member of members) {
      const relevant = here.filter((binding) => isWithin(member, binding.member));
      // Declared memory holds the variable throughout, whatever values are also noted as they are stored there.
      const declared = relevant.filter((binding) => binding.declares && binding.piece);
      const isFixed = declared.length > 0 && declared.every(({ piece }) => piece === declared[0].piece);
      const last = isFixed ? declared[0] : this.lastBinding(row, declared.length > 0 ? declared : relevant);
      if (last?.piece && !last.piece.optimizedOut) holders.set(last.member, last.piece);
      // A whole whose part is unknown would give a stale value for that part.
      else for (const whole of holders.keys()) if (isWithin(member, whole)) holders.delete(whole);
    }
    return [...holders.values()];
  }

  /** The binding that came last before `row` on every path; null if paths disagree, or one has none. */
  lastBinding(row: number, bindings: Binding[]): Binding | null {
    const body = this.code.bodyAt(row);
    if (!body) return null;
    const { blocks, starts, reachable } = this.flowOf(body);
    const first = blocks[lastAtOrBelow(starts, row)];
    if (!first) return null;
    const rows = bindings.map((binding) => binding.row);
    const lastIn = (block: Block, end: number): Binding | undefined => {
      const at = lastAtOrBelow(rows, end - 1);
      return rows[at] >= block.start ? bindings[at] : undefined;
    };

    let found = lastIn(first, row);
    if (found || first === blocks[0]) return found ?? null;
    const earlier = new Set(first.predecessors);
    for (const block of earlier) {
      if (!reachable.has(block)) continue;
      const binding = lastIn(block, block.end);
      if (binding ? found && found.piece !== binding.piece : block === blocks[0]) return null;
      if (binding) found = binding;
      else for (const predecessor of block.predecessors) earlier.add(predecessor);
    }
    return found ?? null;
  }

  private flowOf(body: Body): Flow {
    return cached(this.flows, body, () => {
      const blocks = findBlocks(this.code, body);
      const reachable = new Set(blocks.slice(0, 1));
      for (const block of reachable) for (const successor of block.successors) reachable.add(successor);
      return { blocks, starts: blocks.map(({ start }) => start), reachable };
    });
  }
}
