import { AssemblyLines } from "../../jobs/disassemble/assembly-lines.js";
import { boundBeforeProbe, isOfProbe } from "../../jobs/probe/shader/marks.js";
import { accessText, functionText } from "../../jobs/text/describe.js";
import { accessAt } from "../../model/accesses.js";
import type { Instructions } from "../../model/instructions.js";
import { instructionsOf } from "../../model/instructions.js";
import type { SpirvModule } from "../../model/module.js";

const MOST_NOTED = 50_000;
const OF_PROBE = "What the probe added is not in the listing";

/** A module's listing as text, with a note on each instruction that has more to say. */
export class Assembly {
  /** The module's rows that are listed: all but the debug ones, and those that a probe added. */
  readonly rows: number[] = [];
  /** How many a probe added. */
  readonly probed: number = 0;
  readonly lines: AssemblyLines;
  readonly instructions: Instructions;
  private readonly probeBound: number;
  private whole?: string[];

  constructor(readonly module: SpirvModule) {
    const { code } = module;
    this.lines = new AssemblyLines(module);
    this.instructions = instructionsOf(module);
    this.probeBound = boundBeforeProbe(code) ?? Infinity;
    for (let row = 0; row < code.count; row++) {
      const reason = this.whyUnlisted(row);
      if (!reason) this.rows.push(row);
      else if (reason === OF_PROBE) this.probed++;
    }
  }

  /** Undefined for a row that is listed. */
  whyUnlisted(row: number): string | undefined {
    const { code } = this.module;
    if (code.isDebug(row) || code.isRestored(row)) return "Debug info is not in the listing";
    return this.isProbes(row) ? OF_PROBE : undefined;
  }

  isProbes(row: number): boolean {
    return this.probeBound < Infinity && isOfProbe(this.module.code, this.probeBound, row);
  }

  /** Every listed line, with its note if there is time for that. */
  get texts(): string[] {
    this.whole ??= this.rows.map((row) =>
      [this.lines.text(row), this.rows.length <= MOST_NOTED && this.note(row)].filter(Boolean).join("  ; "),
    );
    return this.whole;
  }

  /** A function's name, or what an instruction touches. */
  note(row: number): string {
    const { module, instructions } = this;
    const { code } = module;
    if (code.bodyAt(row)?.start === row) {
      const entry = instructions.entryPoints.find(({ id }) => id === code.ids[row]);
      const name = instructions.functionAt(row)?.name ?? entry?.name;
      return [name && functionText(name), entry && `${entry.executionModel ?? ""} entry point`]
        .filter(Boolean)
        .join(", ");
    }
    const access = code.isExecutable(row) && accessAt(module, code.offsetOf(row));
    // The operands already name a plain variable.
    const isPlain = access && access.binding === null && access.path === code.nameOf(access.variable ?? 0);
    return access && !isPlain ? accessText(access) : "";
  }

  /** An instruction in the address: its id, or else its offset. */
  placeOf(row: number): string {
    const { code } = this.module;
    const id = code.ids[row];
    return code.rowOf(id) === row ? `${id}` : `@0x${code.offsetOf(row).toString(16)}`;
  }

  /** The listed instructions that refer to a row's id. */
  usesOf(row: number): number[] {
    const { code } = this.module;
    const users = code.ids[row] === 0 ? [] : this.instructions.usesOf(code.ids[row]);
    return users.flatMap((user) => (this.whyUnlisted(user.row) ? [] : user.row));
  }
}
