// Where a variable can be read at a line, and what holds it there.
import { groupBy } from "../../base/collections.js";
import { SpirvError } from "../../base/errors.js";
import { Op } from "../../grammar/op.generated.js";
import type { SpirvModule } from "../../model/module.js";
import { CurrentValues, isWithin } from "../../shader/current-values.js";
import type { Binding, Piece, Variable } from "../../shader/variable.js";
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

type Miss = "not in scope" | "no such member" | "no value";

export class Watcher {
  private readonly leaves: Leaves;
  private readonly current: CurrentValues;

  constructor(private readonly module: SpirvModule) {
    this.leaves = new Leaves(module);
    this.current = new CurrentValues(module.code);
  }

  /** `rows` are one copy of a line. A variable is read before the line runs or, if the line declares it, once it is set. */
  see(path: string, rows: number[]): Sight | Miss {
    const { code, shader } = this.module.resolver;
    const [name] = stepsOf(path);
    const inScope = shader.variables.inScopeAt(rows[0]);
    const named = inScope.find(({ variable }) => variable.name === name);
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
    const isDeclaredHere = this.isDeclaredAt(variable, rows[0]);
    for (const row of isDeclaredHere ? rows : rows.slice(0, 1)) {
      const place = isDeclaredHere && !code.isTerminator(row) ? this.nextRow(row) : row;
      const pieces = entry.bindings.length > 0 ? this.piecesAt(place, bindings) : variable.pieces;
      const leaves = this.leaves.of(
        variable,
        full,
        pieces.filter(({ id, optimizedOut }) => !optimizedOut && mayRead(code, place, id)),
      );
      if (!leaves) return "no such member";
      const isSet = ({ storage, holder }: Part): boolean =>
        !isDeclaredHere || storage === null || (code.opcode(row) === Op.Store && code.word(row, 1) === holder);
      if (leaves.length > 0 && leaves.every(isSet))
        return { row: place, leaves, missing: this.leaves.missing(variable, full, leaves) };
    }
    return "no value";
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
