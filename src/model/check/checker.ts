import { clip } from "../../core/base/errors.js";
import type { IndexedCode } from "../../core/code/indexed-code.js";
import { Op } from "../../core/grammar/op.generated.js";
import { FIRST_OPERAND } from "../../core/grammar/sets.js";
import { Tag } from "../../core/grammar/tags.js";

/** Codes are stable; messages may be reworded. */
export type DiagnosticCode =
  | "duplicate-id"
  | "short-instruction"
  | "missing-extension"
  | "set-version"
  | "draft-set"
  | "unknown-record"
  | "result-type"
  | "operand-count"
  | "undefined-id"
  | "forward-reference"
  | "operand-kind"
  | "misplaced-record"
  | "outside-graph"
  | "tensor-index"
  | "orphan-continuation"
  | "line-range"
  | "line-outside-text"
  | "column-outside-text"
  | "index-range"
  | "cycle"
  | "too-deep";

/** A fault in a module's debug info. */
export interface Diagnostic {
  /** An error breaks a rule of the format; a warning can be understood all the same. */
  severity: "error" | "warning";
  /** The kind of fault. */
  code: DiagnosticCode;
  /** What is wrong, starting with the instruction's name. */
  message: string;
  /** The index of the module in its file. */
  module: number;
  /** The byte of the module where the instruction at fault starts. */
  offset: number;
  /** The source file that the instruction at fault is about, where it names one or has a line. */
  file?: string;
  /** With `file`: its line, from 1. */
  line?: number;
}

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

  /** What must hold for ids and imports before any record can be trusted. */
  checkIdsAndImports(): void {
    const { code } = this;
    const { ids } = code;
    for (let row = code.tabulateIds() ? ids.length : 0; row < ids.length; row++)
      if (ids[row] !== 0 && code.rowOf(ids[row]) !== row) this.error(row, "duplicate-id", "its id is already defined");
    const extensions = new Set(code.rowsTagged(Tag.Extension).map((row) => code.literalString(row, 1)));
    this.lacksRelaxed = !extensions.has(RELAXED);
    for (const [id, { name, set, nonSemantic }] of code.imports) {
      const row = code.rowOf(id);
      if (set.kind === "other" || row < 0) continue;
      const needs = (extension: string): void => {
        if (!extensions.has(extension))
          this.error(row, "missing-extension", `${clip(name)} needs OpExtension "${extension}"`);
      };
      if (nonSemantic && code.data.version < 0x10600) needs("SPV_KHR_non_semantic_info");
      if (set.kind === "graph") needs("SPV_ARM_graph");
      if (set.kind === "draft")
        this.warn(row, "draft-set", `${clip(name)} is an earlier draft, whose records are not read`);
      else if (nonSemantic && !(setVersion(name) >= (set.kind === "graph" ? 1 : 100))) {
        this.error(row, "set-version", `${clip(name)} does not end in a valid version`);
      } else if (set.kind === "graph" && setVersion(name) > 1) {
        this.warn(row, "set-version", `${clip(name)} is newer than this reader`);
      }
    }
  }
}

/** The number that ends an import's name; NaN if there is none. */
export function setVersion(importName: string): number {
  return Number(/DebugInfo\.(\d{1,9})$/.exec(importName)?.[1]);
}
