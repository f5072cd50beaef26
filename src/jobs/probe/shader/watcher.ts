// Where a variable can be read at a line, and what holds it there.
import { groupBy } from "../../../core/base/collections.js";
import { SpirvError } from "../../../core/base/errors.js";
import { Op } from "../../../core/grammar/op.generated.js";
import { CurrentValues, isWithin } from "../../../core/shader/current-values.js";
import type { Binding, Piece, Variable } from "../../../core/shader/variable.js";
import type { Variables } from "../../../core/shader/variables.js";
import { instructionsOf } from "../../../model/instructions.js";
import type { SpirvModule } from "../../../model/module.js";
import { isPlumbing } from "./copies.js";
import { isMeshOutput, mayRead } from "./globals.js";
import { Leaves, type Part, stepsOf } from "./leaves.js";
import { joinedValue } from "./phis.js";

/** Where a variable can be read: in front of a row. */
interface Sight {
  row: number;
  leaves: Part[];
  /** The members that nothing holds there. */
  missing: string[];
}

type Miss = "not in scope" | "ambiguous" | "no such member" | "no value";
type Scoped = ReturnType<Variables["inScopeAt"]>[number];

export class Watcher {
  private readonly leaves: Leaves;
  private readonly current: CurrentValues;

  constructor(private readonly module: SpirvModule) {
    this.leaves = new Leaves(module);
    this.current = new CurrentValues(module.code);
  }

  /** `rows` are one copy of a line. A variable is read before the line runs or, if the line first sets it, once it is set. */
  see(path: string, all: number[]): Sight | Miss {
    const rows = this.repeatedPart(all);
    const { code, shader } = this.module.resolver;
    const [name] = stepsOf(path);
    const inScope = shader.variables.inScopeAt(rows[0]);
    const [named, rival] = this.meant(
      inScope.filter(({ variable }) => variable.name === name),
      all,
    );
    if (rival) return "ambiguous";
    // The members of a block that has no name of its own are used as if they were variables.
    const found =
      named ??
      inScope.find(
        ({ variable }) => variable.name === "" && this.leaves.of(variable, `.${name}`, variable.pieces)?.length,
      );
    if (!found) return "not in scope";
    const { variable, entry, bindings } = found;
    const full = named ? path : `.${path}`;
    if (variable.pieces.some(({ id }) => isMeshOutput(code, id)))
      throw new SpirvError(
        "cannot-probe",
        "a mesh shader may not read its outputs: print the value that is written there",
      );
    const isDeclaredHere = (rows === all && this.isDeclaredAt(variable, rows[0])) || this.isUnset(variable, rows[0]);
    for (const row of isDeclaredHere ? rows : rows.slice(0, 1)) {
      const place = isDeclaredHere && !code.isTerminator(row) ? this.nextRow(row) : row;
      const pieces = entry.bindings.length > 0 ? this.piecesAt(place, bindings) : variable.pieces;
      const leaves = this.leaves.of(
        variable,
        full,
        pieces.filter(({ id, optimizedOut }) => !optimizedOut && mayRead(code, place, id)),
        (index) => this.indexAt(index, all, place),
      );
      if (!leaves) return "no such member";
      const isSet = ({ storage, holder }: Part): boolean =>
        !isDeclaredHere || storage === null || (code.opcode(row) === Op.Store && code.word(row, 1) === holder);
      if (leaves.length > 0 && leaves.every(isSet))
        return { row: place, leaves, missing: this.leaves.missing(variable, full, leaves) };
    }
    return "no value";
  }

  /** An integer that can be read in front of `row`. */
  private indexAt(name: string, rows: number[], row: number): Part | undefined {
    const sight = this.see(name, rows);
    const [leaf, other] = typeof sight === "object" && sight.row <= row ? sight.leaves : [];
    return leaf &&
      !other &&
      this.module.code.opcode(leaf.type) === Op.TypeInt &&
      this.module.code.word(leaf.type, 2) === 32
      ? leaf
      : undefined;
  }

  /** A loop's header is read before each test, and not only before the loop. */
  private repeatedPart(rows: number[]): number[] {
    const { code } = this.module;
    const last = rows[rows.length - 1];
    let header = code.rowsWith(Op.LoopMerge).find((row) => row > rows[0] && row < last) ?? 0;
    while (header > rows[0] && code.opcode(header) !== Op.Label) header--;
    let first = header;
    while (first < last && (!code.isExecutable(first) || isPlumbing(code, first))) first++;
    return header > rows[0] && rows.includes(first) ? rows.slice(rows.indexOf(first)) : rows;
  }

  /** Slang and plain names record no blocks, so of namesakes in one scope, only what the line does tells which is meant. */
  private meant(namesakes: Scoped[], rows: number[]): Scoped[] {
    const alike = namesakes.filter(({ entry }) => entry.scope === namesakes[0].entry.scope);
    if (alike.length < 2) return alike;
    const declared = alike.filter(({ variable }) => this.isDeclaredAt(variable, rows[0]));
    const used = alike.filter(({ variable }) => this.usesOf(variable).some((row) => rows.includes(row)));
    return [declared, used].find(({ length }) => length === 1) ?? alike;
  }

  private usesOf({ pieces }: Variable): number[] {
    const instructions = instructionsOf(this.module);
    return pieces.flatMap(({ id }) => instructions.usesOf(id).map(({ row }) => row));
  }

  /** Whether it is in a function's memory, which no code before `row` has touched. */
  private isUnset(variable: Variable, row: number): boolean {
    const { code } = this.module;
    const holders = variable.pieces.map(({ id }) => code.rowOf(id));
    const isBlank = (holder: number): boolean =>
      code.opcode(holder) === Op.Variable && !!code.bodyAt(holder) && code.length(holder) === 4;
    return (
      holders.length > 0 &&
      holders.every(isBlank) &&
      !this.usesOf(variable).some((use) => use < row && code.isExecutable(use))
    );
  }

  private piecesAt(row: number, bindings: Binding[]): Piece[] {
    const { code } = this.module;
    const pieces = this.current.at(row, bindings);
    const byMember = groupBy(bindings, (binding) =>
      code.bodyAt(binding.row) === code.bodyAt(row) ? binding.member : null,
    );
    const joined = [...byMember].flatMap(([member, own]) => {
      const path = own.find(({ piece }) => piece)?.piece?.path;
      const overlaps = [...byMember.keys()].some(
        (other) => other !== member && (isWithin(member, other) || isWithin(other, member)),
      );
      if (
        path === undefined ||
        overlaps ||
        own.some(({ declares }) => declares) ||
        pieces.some((piece) => piece.path === path)
      )
        return [];
      const id = joinedValue(code, row, own);
      return id === undefined ? [] : { path, id };
    });
    return [...pieces, ...joined];
  }

  private isDeclaredAt({ kind, file, line }: Variable, row: number): boolean {
    const here = this.module.lineOf(row);
    return kind === "local" && file === here?.file && line === here.line;
  }

  private nextRow(row: number): number {
    let next = row + 1;
    while (this.module.code.isDebug(next)) next++;
    return next;
  }
}
