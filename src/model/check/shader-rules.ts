import { memoized } from "../../core/base/collections.js";
import type { ImportedSet, IndexedCode } from "../../core/code/indexed-code.js";
import { type Layout, type OperandLayout, SourceWord } from "../../core/grammar/sets.js";
import { Debug, Tag } from "../../core/grammar/tags.js";
import { LineWord } from "../../core/shader/lines.js";
import { layoutVaries, numberAt } from "../../core/shader/records.js";
import type { ShaderInfo } from "../../core/shader/shader-info.js";
import { type Checker, setVersion } from "./checker.js";
import { type Arity, arityOf, MOST_WORDS, RecordShapes } from "./record-shapes.js";
import { checkCycles } from "./shader-cycles.js";
import { checkOperands, type IdOperand, idOperands } from "./shader-operands.js";
import { TextRules } from "./shader-text.js";

/** What the rules need of a layout, so that no record is read by operand name. */
interface Plan extends Arity {
  operands: IdOperand[];
  onlyInFunctions: boolean;
  /** The words where these start; past the end of any record that lacks them. */
  source: number;
  indexes: number;
  line: OperandLayout | undefined;
  column: OperandLayout | undefined;
}

/** The last version whose operand counts the grammar gives. */
const KNOWN_VERSION = 101;
const ONLY_IN_FUNCTIONS = /^Debug(Scope|NoScope|Declare|Value|Line|NoLine|FunctionDefinition)$/;

const exactPlanOf = memoized((layout: Layout) => makePlan(layout, false));
const loosePlanOf = memoized((layout: Layout) => makePlan(layout, true));

/** The older sets' producers add operands that their grammars lack. */
function planOf(layout: Layout, { name, nonSemantic }: ImportedSet): Plan {
  return !nonSemantic || setVersion(name) > KNOWN_VERSION ? loosePlanOf(layout) : exactPlanOf(layout);
}

function makePlan(layout: Layout, allowsExtra: boolean): Plan {
  const { byName } = layout;
  const { least, most } = arityOf(layout, allowsExtra);
  return {
    least,
    most,
    operands: idOperands(layout),
    onlyInFunctions: ONLY_IN_FUNCTIONS.test(layout.name),
    source: byName.get("Source")?.word ?? MOST_WORDS,
    indexes: byName.get("Indexes")?.word ?? MOST_WORDS,
    line: byName.get("Line"),
    column: byName.get("Column"),
  };
}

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

/** Half of a shader's records are DebugLines, and nearly all give one line and column twice. This passes the sound ones at once. */
function isSoundPoint(code: IndexedCode, text: TextRules, row: number): boolean {
  const start = code.seek(row);
  const { page } = code;
  const lineId = page[start + LineWord.Line];
  const columnId = page[start + LineWord.Column];
  if (lineId !== page[start + LineWord.EndLine] || columnId !== page[start + LineWord.EndColumn]) return false;
  const source = code.rowOf(page[start + LineWord.Source]);
  const lineRow = code.rowOf(lineId);
  const columnRow = code.rowOf(columnId);
  if (source >= row || lineRow >= row || columnRow >= row || code.tag(source) !== Debug.Source) return false;
  const line = code.integerAt(lineRow);
  const column = code.integerAt(columnRow);
  return !!line && column !== null && column < 2 && text.isSure(source, line) && code.bodyAt(row)?.kind === "function";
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

function checkCoreInstructions(checker: Checker, shader: ShaderInfo, text: TextRules): void {
  const { code } = checker;
  for (const row of code.rowsTagged(Tag.Line, Tag.SourceContinued)) {
    const tag = code.tags[row];
    if (tag === Tag.SourceContinued) checkContinuation(checker, shader, row);
    else if (tag === Tag.Source && code.length(row) > SourceWord.File) checkString(checker, row, SourceWord.File);
    else if (tag === Tag.Line && code.length(row) !== 4)
      checker.error(row, "operand-count", "it takes a file, a line and a column");
    else if (tag === Tag.Line) {
      checkString(checker, row, 1);
      if (code.tag(code.operandRow(row, 1)) !== Debug.Source)
        text.checkLine(row, code.operandRow(row, 1), code.word(row, 2));
    }
  }
  for (const row of code.rowsTagged(Tag.Name)) checker.resolve(row, "Target", code.word(row, 1), true);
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
  private readonly shapes: RecordShapes<Plan>;
  /** Whether every record so far refers only to earlier ones. */
  private isOrdered = true;

  constructor(
    private readonly checker: Checker,
    private readonly shader: ShaderInfo,
  ) {
    this.text = new TextRules(checker, shader);
    this.shapes = new RecordShapes(checker, planOf);
  }

  checkRecord(row: number): void {
    const { checker, shader, text } = this;
    const tag = checker.code.tags[row];
    const plan = this.shapes.check(row, layoutVaries(tag) ? shader.records.layout(row) : undefined);
    if (!plan) this.isOrdered = false;
    else if (tag !== Debug.Line || !isSoundPoint(checker.code, text, row)) {
      if (!checkOperands(checker, row, plan.operands)) this.isOrdered = false;
      checkMeaning(checker, shader, text, row, plan);
    }
  }

  checkCoreInstructions(): void {
    checkCoreInstructions(this.checker, this.shader, this.text);
  }

  /** Once every record has been checked. */
  checkCycles(): void {
    checkCycles(this.checker, this.shader, this.isOrdered);
  }
}
