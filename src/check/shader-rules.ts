import { clip } from "../base/errors.js";
import { isNonSemantic, SourceWord } from "../grammar/sets.js";
import { Debug, LAST_TAG, Tag } from "../grammar/tags.js";
import type { ShaderInfo } from "../shader/shader-info.js";
import { type Checker, setVersion } from "./checker.js";
import { ColumnRule } from "./shader-columns.js";
import { checkCycles } from "./shader-cycles.js";
import { checkOperands } from "./shader-operands.js";

/** The last version whose operand counts the grammar gives. */
const KNOWN_VERSION = 101;
const ONLY_IN_FUNCTIONS: readonly number[] = [
  Debug.Scope,
  Debug.NoScope,
  Debug.Declare,
  Debug.Value,
  Debug.Line,
  Debug.NoLine,
  Debug.FunctionDefinition,
];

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

function checkInText(
  checker: Checker,
  shader: ShaderInfo,
  row: number,
  file: string | null,
  line: number | null,
): void {
  if (file === null || !line || !shader.sources.text(file) || shader.sourceLines.has(file, line)) return;
  // With `#line` there is room for doubt, and spirv-val holds only the non-semantic set to its text.
  const certain = shader.sourceLines.isPlain(file) && isNonSemantic(checker.code.setOf(row)?.name ?? "");
  checker.error(
    row,
    "line-outside-text",
    `line ${line} lies outside the text of ${clip(file)}`,
    certain ? "error" : "warning",
  );
}

function checkLine(checker: Checker, shader: ShaderInfo, row: number): void {
  const stated = shader.lines.statedBy(row);
  if (!stated) return;
  const { file, line, column, endLine, endColumn } = stated;
  if (endLine !== null && endColumn !== null && (endLine < line || (endLine === line && endColumn < column))) {
    checker.error(
      row,
      "line-range",
      `its range ends at ${endLine}:${endColumn}, before its start at ${line}:${column}`,
    );
  }
  checkInText(checker, shader, row, file, Math.max(line, endLine ?? 0));
}

function checkIndexes(checker: Checker, shader: ShaderInfo, row: number): void {
  const { records } = shader;
  const indexes = records.list(row, "Indexes");
  if (indexes.length === 0) return;
  const stray = shader.types.strayIndex(records.target(records.target(row, "Local Variable"), "Type"), indexes);
  if (stray !== null) checker.warn(row, "index-range", `its index ${stray} picks no part of the variable's type`);
}

function checkString(checker: Checker, row: number, word: number): void {
  const target = checker.resolve(row, "File", checker.code.word(row, word));
  if (target >= 0 && checker.code.tags[target] !== Tag.String) checker.wrongKind(row, "File", target, "an OpString");
}

function checkCoreInstructions(checker: Checker, shader: ShaderInfo): void {
  const { code } = checker;
  for (const row of code.rowsTagged(Tag.Line, Tag.SourceContinued)) {
    const tag = code.tags[row];
    if (tag === Tag.SourceContinued) checkContinuation(checker, shader, row);
    else if (tag === Tag.Source && code.length(row) > SourceWord.File) checkString(checker, row, SourceWord.File);
    else if (tag === Tag.Line && code.length(row) !== 4)
      checker.error(row, "operand-count", "it takes a file, a line and a column");
    else if (tag === Tag.Line) {
      checkString(checker, row, 1);
      checkLine(checker, shader, row);
    }
  }
  for (const row of code.rowsTagged(Tag.Name)) checker.resolve(row, "Target", code.word(row, 1), true);
}

export function checkShaderRecords(checker: Checker, shader: ShaderInfo): void {
  const { code } = checker;
  const { records } = shader;
  const columns = new ColumnRule(checker, shader);
  checkCoreInstructions(checker, shader);
  for (const row of code.rowsTagged(Tag.ShaderRecord, LAST_TAG)) {
    const name = code.setOf(row)?.name ?? "";
    // The older sets' producers add operands that their grammars lack.
    if (!checker.checkShape(row, !isNonSemantic(name) || setVersion(name) > KNOWN_VERSION, records.layout(row)))
      continue;
    checkOperands(checker, records, row);
    const tag = code.tags[row];
    if (ONLY_IN_FUNCTIONS.includes(tag) && shader.scopes.enclosingFunction(row) < 0) {
      checker.error(row, "misplaced-record", "it must be inside a function");
    }
    columns.check(row);
    if (tag === Debug.Value || tag === Debug.Declare) checkIndexes(checker, shader, row);
    if (tag === Debug.SourceContinued) checkContinuation(checker, shader, row);
    else if (tag === Debug.Line) checkLine(checker, shader, row);
    else checkInText(checker, shader, row, records.fileOf(row), records.number(row, "Line"));
  }
  checkCycles(checker, shader);
}
