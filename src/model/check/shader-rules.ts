import { SourceWord } from "../../core/grammar/sets.js";
import { Debug, Tag } from "../../core/grammar/tags.js";
import { LineWord } from "../../core/shader/lines.js";
import { numberAt } from "../../core/shader/records.js";
import type { ShaderInfo } from "../../core/shader/shader-info.js";
import type { Checker } from "./checker.js";
import { allowsExtraOperands } from "./import-rules.js";
import { type Plan, planOf } from "./record-plans.js";
import { checkCycles } from "./shader-cycles.js";
import { checkOperands } from "./shader-operands.js";
import { TextRules } from "./shader-text.js";

function checkContinuation(checker: Checker, shader: ShaderInfo, row: number): void {
  const { code } = checker;
  const before = code.tag(row - 1);
  const continues =
    code.tags[row] === Tag.SourceContinued
      ? before === Tag.SourceContinued || (before === Tag.Source && code.length(row - 1) > SourceWord.Text)
      : (before === Debug.SourceContinued || before === Debug.Source) &&
        code.word(row - 1, 3) === code.word(row, 3) &&
        code.tag(shader.records.target(row - 1, "Text")) === Tag.String;
  if (!continues) checker.error(row, "orphan-continuation", "it does not follow a source that has text");
}

function checkDebugLine(checker: Checker, shader: ShaderInfo, text: TextRules, row: number): void {
  const { code } = checker;
  const source = code.operandRow(row, LineWord.Source);
  const line = code.integer(code.word(row, LineWord.Line));
  const endLine = code.integer(code.word(row, LineWord.EndLine));
  const column = code.integer(code.word(row, LineWord.Column));
  const endColumn = code.integer(code.word(row, LineWord.EndColumn));
  if (text.checkColumn(row, source, endLine ?? 0, endColumn ?? 0))
    text.checkColumn(row, source, line ?? 0, column ?? 0);
  if (line === null || endLine === null || column === null || endColumn === null) return;
  if (line === 0) checker.error(row, "line-range", "it starts at line 0, which spirv-val and spirv-opt refuse");
  else if ((endLine < line || (endLine === line && endColumn < column)) && shader.records.fileName(source) !== null)
    checker.error(
      row,
      "line-range",
      `its range ends at ${endLine}:${endColumn}, before its start at ${line}:${column}`,
    );
  text.checkLine(row, source, Math.max(line, endLine));
}

function checkIndexes(checker: Checker, shader: ShaderInfo, row: number): void {
  const { records } = shader;
  const indexes = records.list(row, "Indexes");
  const stray = shader.types.strayIndex(records.target(records.target(row, "Local Variable"), "Type"), indexes);
  if (stray !== null) checker.warn(row, "index-range", `its index ${stray} picks no part of the variable's type`);
}

function checkString(checker: Checker, row: number, word: number): void {
  const target = checker.resolve(row, "File", checker.code.word(row, word));
  if (target >= 0 && checker.code.tags[target] !== Tag.String) checker.wrongKind(row, "File", target, "an OpString");
}

function checkCoreInstruction(checker: Checker, shader: ShaderInfo, text: TextRules, row: number): void {
  const { code } = checker;
  const tag = code.tags[row];
  if (tag === Tag.Name) checker.resolve(row, "Target", code.word(row, 1), true);
  else if (tag === Tag.SourceContinued) checkContinuation(checker, shader, row);
  else if (tag === Tag.Source && code.length(row) > SourceWord.File) checkString(checker, row, SourceWord.File);
  else if (tag === Tag.Line && code.length(row) !== 4)
    checker.error(row, "operand-count", "it takes a file, a line and a column");
  else if (tag === Tag.Line) {
    checkString(checker, row, 1);
    if (code.tag(code.operandRow(row, 1)) !== Debug.Source)
      text.checkLine(row, code.operandRow(row, 1), code.word(row, 2));
  }
}

/** The rules of one record beyond the kinds of its operands. */
function checkMeaning(checker: Checker, shader: ShaderInfo, text: TextRules, row: number, plan: Plan): void {
  const { code } = checker;
  const tag = code.tags[row];
  if (plan.onlyInFunctions && code.bodyAt(row)?.kind !== "function")
    checker.error(row, "misplaced-record", "it must be inside a function");
  if (tag === Debug.Line) checkDebugLine(checker, shader, text, row);
  else if (tag === Debug.SourceContinued) checkContinuation(checker, shader, row);
  else if (plan.line) {
    const source = code.operandRow(row, plan.source);
    const line = numberAt(code, row, plan.line) ?? 0;
    text.checkColumn(row, source, line, numberAt(code, row, plan.column) ?? 0);
    text.checkLine(row, source, line);
  } else if (plan.indexes < code.length(row)) checkIndexes(checker, shader, row);
}

export class ShaderRules {
  private readonly text: TextRules;
  /** Whether every record so far refers only to earlier ones. */
  private isOrdered = true;

  constructor(
    private readonly checker: Checker,
    private readonly shader: ShaderInfo,
  ) {
    this.text = new TextRules(checker, shader);
  }

  checkRecord(row: number): void {
    const { checker, shader, text } = this;
    const plan = checker.checkShape(row, shader.records.layout(row), (layout, { name }) =>
      planOf(layout, allowsExtraOperands(name)),
    );
    if (!plan || !checkOperands(checker, row, plan.operands)) this.isOrdered = false;
    if (plan) checkMeaning(checker, shader, text, row, plan);
  }

  checkCoreInstruction(row: number): void {
    checkCoreInstruction(this.checker, this.shader, this.text, row);
  }

  /** Once every record has been checked. */
  checkCycles(): void {
    checkCycles(this.checker, this.shader, this.isOrdered);
  }
}
