// Follows instructions through functions and graphs that a pass rewrote.
import { cached, groupBy } from "../../core/base/collections.js";
import { Op } from "../../core/grammar/op.generated.js";
import { hashOf } from "./fingerprints.js";
import { uncalledFunctions } from "./flow.js";
import { type Key, type Matching, Proof } from "./matching.js";
import type { Side } from "./side.js";

/** Passes make and drop these freely, so they are never followed. */
const SCAFFOLDING = [Op.Phi, Op.Branch, Op.LoopMerge, Op.SelectionMerge, Op.Unreachable, Op.Undef, Op.FunctionEnd];
/** Passes make these too, and a new one can give the very value that an old one gave. */
const PLUMBING = [
  Op.Load,
  Op.AccessChain,
  Op.InBoundsAccessChain,
  Op.CopyObject,
  Op.CompositeExtract,
  Op.CompositeInsert,
  Op.CompositeConstruct,
  Op.VectorShuffle,
  Op.Switch,
  Op.Return,
  Op.ReturnValue,
  Op.Kill,
  Op.TerminateInvocation,
];
/** What these give does not follow from their operands. */
const OPAQUE = [Op.Variable, Op.FunctionParameter, Op.Phi, Op.FunctionCall, Op.Undef];

function isFollowed(side: Side, row: number): boolean {
  const opcode = side.code.opcode(row);
  // The one return that replaces several has no line.
  if (opcode === Op.Return) return side.facts.places[row] >= 0 || side.isStripped;
  return side.code.isExecutable(row) && !SCAFFOLDING.includes(opcode);
}

const typeAtPlace = (side: Side, row: number): number => hashOf(side.typeOf(row), side.facts.places[row]);

function rowsOf(bodies: Uint32Array[]): number[] {
  const rows: number[] = [];
  for (const body of bodies) for (const row of body) rows.push(row);
  return rows;
}

class ChangedCode {
  private readonly before: Side;
  private readonly after: Side;
  private readonly oldRows: number[];
  private readonly newRows: number[];
  private readonly olds: number[];
  private readonly news: number[];
  /** Each operation that BEFORE had at each line or layer, or at none. */
  private readonly oldSites: Set<number>;
  /** Each type that a line computed with an instruction that is unaccounted for. Folding turns one into any other. */
  private foldable = new Set<number>();

  constructor(private readonly matching: Matching) {
    const { before, after } = matching;
    this.before = before;
    this.after = after;
    const changed = after.bodies.filter(([start]) => !matching.proof[start]);
    const [wasUncalled, isUncalled] = [before, after].map(({ code }) => uncalledFunctions(code));
    const keepsUncalled = changed.some(([start]) => isUncalled.has(start));
    this.oldRows = rowsOf(before.bodies.filter(([start]) => keepsUncalled || !wasUncalled.has(start)));
    this.newRows = rowsOf(changed);
    this.olds = this.oldRows.filter((row) => isFollowed(before, row));
    this.news = this.newRows.filter((row) => isFollowed(after, row));
    this.oldSites = new Set(this.olds.map((row) => this.site(before, row)));
  }

  match(): void {
    this.byValue(this.byPlace());
    this.byUser();
    this.byLikeness();
  }

  /** An operation, with the global that it touches. */
  private operation(side: Side, row: number): number {
    const memory = side.flow.memoryOf(row);
    if (memory < 0 || side.code.bodyAt(memory)) return side.shape(row);
    return hashOf(side.shape(row), side === this.before ? memory : this.matching.origin[memory]);
  }

  private site(side: Side, row: number): number {
    return hashOf(this.operation(side, row), side.facts.places[row]);
  }

  /** Where a line has as many of an operation as it had, in each inlined copy, they are the same ones. */
  private byPlace(): Map<number, number> {
    const { before, after } = this;
    const placed: Key = (side, row) => (side.facts.places[row] < 0 ? null : this.site(side, row));
    const candidates = groupBy(this.olds, (row) => placed(before, row));
    const anchors = new Map<number, number>();
    for (const [site, rows] of groupBy(this.news, (row) => placed(after, row))) {
      const olds = candidates.get(site) ?? [];
      const copies = groupBy(rows, (row) => after.module.scopeOf(row)?.inlinedAt ?? 0).values();
      for (const copy of rows.length === olds.length ? [rows] : copies)
        if (copy.length === olds.length) for (const [at, row] of copy.entries()) anchors.set(row, olds[at]);
    }
    return anchors;
  }

  /** Numbers a side's values, so that equal numbers mean the same computation from the same inputs. */
  private numberValues(side: Side, rows: number[], settle: (row: number, computed: number) => number): Float64Array {
    const { code, flow, printer, globalPrints } = side;
    const numbers = new Float64Array(code.count);
    const unique = (row: number): number => {
      const old = side === this.before ? row : this.matching.proof[row] >= Proof.Sure ? this.matching.origin[row] : -1;
      return old < 0 ? hashOf(1, row) : hashOf(0, old);
    };
    for (const row of side.globals) numbers[row] = code.opcode(row) === Op.Variable ? unique(row) : globalPrints[row];
    for (const row of rows) {
      const opcode = code.opcode(row);
      if (opcode === Op.Label) continue;
      const memory = opcode === Op.Load ? flow.memoryOf(row) : -1;
      const isOpaque = OPAQUE.includes(opcode) || (memory >= 0 && !!code.bodyAt(memory));
      numbers[row] = settle(row, isOpaque ? unique(row) : printer.print(row, numbers, flow.sources));
    }
    return numbers;
  }

  private byValue(anchors: Map<number, number>): void {
    const { before, after, matching } = this;
    const numbers = this.numberValues(before, this.oldRows, (_, computed) => computed);
    const byNumber = groupBy(this.olds, (row) => numbers[row]);
    const byFacts = groupBy(this.olds.toReversed(), (row) => hashOf(numbers[row], before.facts.lists[row]));
    const byPlace = groupBy(this.olds.toReversed(), (row) => hashOf(numbers[row], before.facts.places[row]));
    // The last stays, for further copies.
    const take = (rows?: number[]): number | undefined => (rows && rows.length > 1 ? rows.pop() : rows?.[0]);
    const moved = new Map<number, number>();
    this.numberValues(after, this.newRows, (row, number) => {
      if (!isFollowed(after, row)) return number;
      const place = after.facts.places[row];
      const old =
        take(byFacts.get(hashOf(number, after.facts.lists[row]))) ??
        take(byPlace.get(hashOf(number, place))) ??
        take(byPlace.get(hashOf(number, -1))) ??
        (byNumber.has(number) ? undefined : anchors.get(row));
      if (old !== undefined) matching.pair(old, row, Proof.Sure);
      else if (byNumber.has(number)) moved.set(row, number);
      return old === undefined ? number : numbers[old];
    });
    const isFoldable = (row: number): boolean =>
      !matching.survival[row] && before.code.ids[row] !== 0 && !PLUMBING.includes(before.code.opcode(row));
    this.foldable = new Set(this.olds.filter(isFoldable).map((row) => typeAtPlace(before, row)));
    const unclaimed = new Map<number, number[]>();
    for (const [row, number] of moved) {
      const olds = byNumber.get(number) ?? [];
      const rest = cached(unclaimed, number, () => olds.filter((old) => !matching.survival[old]).reverse());
      matching.pair(take(rest) ?? olds[0], row, this.couldBeNew(row) ? Proof.Guess : Proof.Sure);
    }
  }

  /** Whether a pass may have made this instruction, or kept another like it, with the line that it now has. */
  private couldBeNew(row: number): boolean {
    const { after } = this;
    const memory = after.flow.memoryOf(row);
    if (memory >= 0 && after.code.bodyAt(memory)) return true;
    if (this.foldable.has(typeAtPlace(after, row))) return true;
    return PLUMBING.includes(after.code.opcode(row)) || this.oldSites.has(this.site(after, row));
  }

  /** What a surviving instruction uses has survived too, if it is the same operation. */
  private byUser(): void {
    const { before, after, matching } = this;
    for (const user of this.news.toReversed()) {
      if (matching.proof[user] < Proof.Sure || !matching.isIntact(user)) continue;
      const olds = before.printer.operands(matching.origin[user]);
      for (const [at, row] of after.printer.operands(user).entries()) {
        if (matching.proof[row] !== Proof.None || !after.code.bodyAt(row)) continue;
        const old = [olds[at] ?? -1, before.flow.sourceOf(olds[at])].find(
          (each) => each >= 0 && this.operation(before, each) === this.operation(after, row),
        );
        if (old === undefined) continue;
        const isStorage = [Op.Variable, Op.FunctionParameter].includes(after.code.opcode(row));
        if (isStorage || (isFollowed(after, row) && this.site(before, old) === this.site(after, row)))
          matching.pair(old, row, Proof.Sure);
        else if (isFollowed(after, row) && !this.oldSites.has(this.site(after, row)))
          matching.pair(old, row, this.couldBeNew(row) ? Proof.Guess : Proof.Sure);
      }
    }
  }

  private byLikeness(): void {
    const { before, after, matching } = this;
    const exactly: Key = (side, row) => hashOf(this.operation(side, row), side.facts.lists[row]);
    for (const key of [exactly, this.site.bind(this)]) matching.pairRest(this.olds, this.news, key, Proof.Guess);
    const strangers = this.news.filter((row) => !this.oldSites.has(this.site(after, row)));
    const sameCode: Key = (side, row) => side.prints[row];
    // With other operands too, only code whose place has vanished is taken to live on elsewhere.
    const orphaned: Key = (side, row) =>
      side === before && after.facts.hasPlace(side.facts.places[row]) ? null : this.operation(side, row);
    for (const key of [sameCode, orphaned]) matching.pairRest(this.olds, strangers, key, Proof.Guess);
  }
}

export function matchChangedCode(matching: Matching): void {
  new ChangedCode(matching).match();
}
