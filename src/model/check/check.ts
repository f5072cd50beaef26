import type { IndexedCode } from "../../core/code/indexed-code.js";
import { piecesOf } from "../../core/code/pieces.js";
import { Tag } from "../../core/grammar/tags.js";
import { Passes } from "../../core/scan/passes.js";
import type { ShaderInfo } from "../../core/shader/shader-info.js";
import { Checker } from "./checker.js";
import type { Diagnostic } from "./diagnostic.js";
import { GraphRules } from "./graph-rules.js";
import { allowsExtraOperands } from "./import-rules.js";
import { ShaderRules } from "./shader-rules.js";

/** A record that declares something has its own line. A line that is itself at fault is no place. */
function placeOf(shader: ShaderInfo, row: number, { code }: Diagnostic): Pick<Diagnostic, "file" | "line"> {
  if (row < 0 || code === "line-outside-text" || code === "line-range") return {};
  const { records, lines } = shader;
  const own = records.code.tags[row] >= Tag.ShaderRecord ? records.number(row, "Line") : null;
  const { file, line } = own
    ? { file: records.fileOf(row), line: own }
    : (records.code.bodyAt(row) && lines.at(row)) || {};
  return file && line ? { file, line } : {};
}

/** The kernel passes most rows as sound, so that the rules need to look only at the rest. */
function doubtfulRows(code: IndexedCode): Uint32Array {
  return new Passes(piecesOf(code), code.engine).doubtfulRows(allowsExtraOperands);
}

/** Every rule. `index` is the module's in its file. */
export function checkModule(
  code: IndexedCode,
  shader: ShaderInfo,
  index: number,
  rows: Iterable<number> = doubtfulRows(code),
): Diagnostic[] {
  const checker = new Checker(code, index);
  checker.checkIdsAndImports();
  const graphRules = new GraphRules(checker);
  const shaderRules = new ShaderRules(checker, shader);
  for (const row of rows) {
    const tag = code.tags[row];
    if (tag >= Tag.ShaderRecord) shaderRules.checkRecord(row);
    else if (tag >= Tag.GraphRecord) graphRules.checkRecord(row);
    else if (tag >= Tag.DraftRecord || tag === Tag.ExtInst) checker.checkExtended(row);
    else shaderRules.checkCoreInstruction(row);
  }
  if (code.importsSet("shader")) shaderRules.checkCycles();
  return checker.diagnostics
    .sort((a, b) => a.offset - b.offset)
    .map((diagnostic) => ({ ...diagnostic, ...placeOf(shader, checker.rows.get(diagnostic) ?? -1, diagnostic) }));
}
