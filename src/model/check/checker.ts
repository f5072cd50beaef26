import { distinct } from "../../core/base/collections.js";
import type { ImportedSet, IndexedCode } from "../../core/code/indexed-code.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND, type Layout } from "../../core/grammar/sets.js";
import { Tag } from "../../core/grammar/tags.js";
import type { Diagnostic, DiagnosticCode } from "./diagnostic.js";
import { importFaults } from "./import-rules.js";
import type { Arity } from "./record-plans.js";

const RELAXED = "SPV_KHR_relaxed_extended_instruction";

/** Gathers diagnostics, and holds the rules that all debug sets share. */
export class Checker {
  readonly diagnostics: Diagnostic[] = [];
  /** The row that each is about. */
  readonly rows = new Map<Diagnostic, number>();
  /** Until it has been reported once. */
  private lacksRelaxed = false;

  constructor(
    readonly code: IndexedCode,
    private readonly module: number,
  ) {}

  error(row: number, code: DiagnosticCode, message: string, severity: Diagnostic["severity"] = "error"): void {
    const id = this.code.ids[row];
    const subject = `${this.code.opName(row)}${id ? ` %${id}` : ""}`;
    const diagnostic = {
      severity,
      code,
      message: `${subject}: ${message}`,
      module: this.module,
      offset: this.code.offsetOf(row),
    };
    this.diagnostics.push(diagnostic);
    this.rows.set(diagnostic, row);
  }

  warn(row: number, code: DiagnosticCode, message: string): void {
    this.error(row, code, message, "warning");
  }

  /** The row that an operand refers to; -1, after a report, if there is none. */
  resolve(row: number, operand: string, id: number, mayBeForward = false): number {
    const target = this.code.rowOf(id);
    if (target < 0) this.error(row, "undefined-id", `${operand} is %${id}, which is not defined`);
    else if (target >= row && !mayBeForward)
      this.error(row, "forward-reference", `${operand} is %${id}, which is defined later`);
    return target;
  }

  wrongKind(row: number, operand: string, target: number, wanted: string, severity?: Diagnostic["severity"]): void {
    this.error(
      row,
      "operand-kind",
      `${operand} must be ${wanted}, but %${this.code.ids[target]} is ${this.code.opName(target)}`,
      severity,
    );
  }

  /** The rules of any extended instruction, whatever its set. */
  checkExtended(row: number): void {
    const { code } = this;
    if (code.tags[row] === Tag.ExtInst && !code.setOf(row)) {
      if (code.length(row) < FIRST_OPERAND) this.error(row, "short-instruction", "it has too few operands");
      else this.error(row, "undefined-id", `its set is %${code.word(row, 3)}, which is not imported`);
    }
    if (!this.lacksRelaxed || code.opcode(row) !== Op.ExtInstWithForwardRefsKHR) return;
    this.error(row, "missing-extension", `OpExtInstWithForwardRefsKHR needs OpExtension "${RELAXED}"`);
    this.lacksRelaxed = false;
  }

  /** Checks a record's result type and operand count. Undefined for one that cannot be checked any further. */
  checkShape<Plan extends Arity>(
    row: number,
    layout: Layout | undefined,
    planOf: (layout: Layout, imported: ImportedSet) => Plan,
  ): Plan | undefined {
    const { code } = this;
    this.checkExtended(row);
    const imported = code.setOf(row);
    if (!layout || !imported) {
      this.warn(row, "unknown-record", `its set has no record ${code.word(row, 4)}`);
      return undefined;
    }
    const type = this.resolve(row, "Result Type", code.word(row, 1));
    if (type >= 0 && code.opcode(type) !== Op.TypeVoid)
      this.error(row, "result-type", "the result type must be OpTypeVoid");
    const plan = planOf(layout, imported);
    const { least, most } = plan;
    const given = code.length(row) - FIRST_OPERAND;
    if (given < least) this.error(row, "operand-count", `it has ${given} operands, and needs at least ${least}`);
    // spirv-val lets extra operands by, as later versions may add them.
    if (given > most) this.warn(row, "operand-count", `it has ${given} operands, and takes at most ${most}`);
    return given >= least ? plan : undefined;
  }

  /** What must hold for ids and imports before any record can be trusted. */
  checkIdsAndImports(): void {
    const { code } = this;
    const { ids } = code;
    for (let row = code.tabulateIds() ? ids.length : 0; row < ids.length; row++)
      if (ids[row] !== 0 && code.rowOf(ids[row]) !== row) this.error(row, "duplicate-id", "its id is already defined");
    const extensions = distinct(code.rowsTagged(Tag.Extension).map((row) => code.literalString(row, 1)));
    this.lacksRelaxed = !extensions.includes(RELAXED);
    for (const [id, { name }] of code.imports) {
      const row = code.rowOf(id);
      for (const fault of row < 0 ? [] : importFaults(name, code.data.version, extensions))
        this.error(row, fault.code, fault.message, fault.severity);
    }
  }
}
