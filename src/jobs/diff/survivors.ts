import { cached, groupBy } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import type { Variable } from "../../core/shader/variable.js";
import { accessAt } from "../../model/accesses.js";
import type { Binding } from "./bindings.js";
import { hashOf } from "./fingerprints.js";
import { type Matching, Proof } from "./matching.js";
import { isUnder, lineage, type Part } from "./members.js";
import type { Side } from "./side.js";

const DEEPEST_EXTRACT = 32;
/** Folding makes these take their parts from elsewhere, and the whole is then never built. */
const TAKE_APART = [Op.VectorShuffle, Op.CompositeExtract, Op.CompositeInsert];
const COMPONENT = /\.[xyzw]$/;

const accessesOf = ({ code }: Side): number[] => code.rowsWith(Op.Load, Op.Store);

/** The evidence that the value of a source variable is still in AFTER. */
export class Survivors {
  private readonly accesses: Map<number, number[]>;
  /** By row of BEFORE: the best proof that an instruction which uses it survives. */
  private readonly used: Uint8Array;
  /** By the first row of a block of BEFORE: the best proof that any of it survives. */
  private readonly reached: Uint8Array;
  /** By a store of BEFORE: the members, as index lists, that AFTER stores in its place, in storage that has no variable. */
  private readonly split = new Map<number, Set<string>>();

  /** `claimed` has the rows of AFTER that hold a source variable. */
  constructor(
    private readonly matching: Matching,
    claimed: Set<number>,
  ) {
    const { before, survival, origin, proof } = matching;
    this.accesses = groupBy(accessesOf(before), (row) => before.flow.memoryOf(row));
    this.used = new Uint8Array(survival.length);
    this.reached = new Uint8Array(survival.length);
    for (const rows of before.bodies)
      for (const row of rows) {
        const block = before.flow.blocks[row];
        this.reached[block] = Math.max(this.reached[block], survival[row]);
      }
    for (const [row, old] of origin.entries()) {
      if (old < 0 || !matching.isIntact(row)) continue;
      const shown = TAKE_APART.includes(before.code.opcode(old)) ? Proof.Guess : proof[row];
      for (const operand of before.printer.operands(old)) this.used[operand] = Math.max(this.used[operand], shown);
    }
    this.findSplitStores(claimed);
  }

  /**
   * For one variable, a function that gives the best proof that a part of it is still there. A member proves that of
   * what it is in, unless it is a vector's component or AFTER says "optimised out": then the whole may never be built.
   */
  of({ name }: Variable, bindings: Binding[], isOptimizedOut: boolean): (part: Part) => Proof {
    const { before, after, survival } = this.matching;
    const { code, flow } = before;
    const best = new Map<string, Proof>();
    const splits = new Map<string, Set<string>>();
    const note = (path: string, proof: Proof): void => {
      const ofWhole = isOptimizedOut || COMPONENT.test(path) ? Proof.Guess : proof;
      for (const each of proof ? lineage(path, name) : [])
        best.set(each, Math.max(best.get(each) ?? 0, each === path ? proof : ofWhole));
    };
    for (const { path, holder, site } of bindings) {
      const reached = site < 0 ? Proof.Sure : (this.reached[flow.blocks[site]] ?? Proof.None);
      // A constant outlives any one use of it.
      const isChance = isOptimizedOut && reached < Proof.Unchanged && !code.bodyAt(holder);
      note(path, Math.min(survival[holder], reached, isChance ? Proof.Guess : Proof.Sure));
    }
    for (const [holder, [{ path }]] of groupBy(bindings, ({ holder }) => holder)) {
      for (const row of this.accesses.get(holder) ?? []) {
        const spelled = accessAt(before.module, before.code.offsetOf(row))?.path.replace(/\[\D.*/, "") ?? path;
        const touched = isUnder(spelled, path) ? spelled : path;
        const place = before.facts.places[row];
        // Folding can keep what read a value and do away with the value, and then AFTER says so.
        const read = Math.min(this.used[row], isOptimizedOut ? Proof.Guess : Proof.Unchanged);
        if (code.opcode(row) === Op.Load)
          note(touched, Math.max(read, place >= 0 && after.facts.hasPlace(place) ? Proof.Guess : Proof.None));
        else {
          const value = flow.sourceOf(code.operandRow(row, 2));
          if (code.bodyAt(value)) note(touched, Math.min(survival[value], this.reached[flow.blocks[row]]));
        }
        note(touched, survival[row]);
        for (const indexes of this.split.get(row) ?? []) cached(splits, touched, () => new Set()).add(indexes);
      }
    }
    return ({ path, indexes }) =>
      lineage(path, name).some((whole, depth) => splits.get(whole)?.has(indexes.slice(depth).join()))
        ? Proof.Sure
        : (best.get(path) ?? Proof.None);
  }

  /** Scalar replacement turns a store of a whole into a store of each member, on the same line. */
  private findSplitStores(claimed: Set<number>): void {
    const { before, after } = this.matching;
    const key = (side: Side, place: number, value: number): number | null =>
      place < 0 ? null : hashOf(place, side.typeOf(value));
    const wholes = groupBy(before.code.rowsWith(Op.Store), (row) =>
      key(before, before.facts.places[row], before.code.operandRow(row, 2)),
    );
    const { code } = after;
    for (const row of code.rowsWith(Op.Store)) {
      const memory = code.operandRow(row, 1);
      if (code.opcode(memory) !== Op.Variable || !code.bodyAt(memory) || claimed.has(memory)) continue;
      const indexes: number[] = [];
      let value = code.operandRow(row, 2);
      // An extract that BEFORE had is the source's own.
      while (
        code.opcode(value) === Op.CompositeExtract &&
        this.matching.proof[value] < Proof.Sure &&
        indexes.length < DEEPEST_EXTRACT
      ) {
        indexes.unshift(code.word(value, 4));
        value = code.operandRow(value, 3);
        const stores = wholes.get(key(after, after.facts.places[row], value) ?? 0);
        if (stores?.length !== 1) continue;
        const members = cached(this.split, stores[0], () => new Set<string>());
        for (let depth = 0; depth <= indexes.length; depth++) members.add(indexes.slice(0, depth).join());
      }
    }
  }
}
