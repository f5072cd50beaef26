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
