import type { IndexedCode } from "../../core/code/indexed-code.js";
import { Tag } from "../../core/grammar/tags.js";
import type { ShaderInfo } from "../../core/shader/shader-info.js";
import { Checker, type Diagnostic } from "./checker.js";
import { GraphRules } from "./graph-rules.js";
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

/** Every rule, with one pass over the extended instructions. `index` is the module's in its file. */
export function checkModule(code: IndexedCode, shader: ShaderInfo, index: number): Diagnostic[] {
  const checker = new Checker(code, index);
  checker.checkIdsAndImports();
  const graphRules = new GraphRules(checker);
  const shaderRules = new ShaderRules(checker, shader);
  shaderRules.checkCoreInstructions();
  const { tags } = code;
  for (let row = 0; row < tags.length; row++) {
    const tag = tags[row];
    if (tag >= Tag.ShaderRecord) shaderRules.checkRecord(row);
    else if (tag >= Tag.GraphRecord) graphRules.checkRecord(row);
    else if (tag >= Tag.DraftRecord || tag === Tag.ExtInst) checker.checkExtended(row);
  }
  if (code.importsSet("shader")) shaderRules.checkCycles();
  return checker.diagnostics
    .sort((a, b) => a.offset - b.offset)
    .map((diagnostic) => ({ ...diagnostic, ...placeOf(shader, checker.rows.get(diagnostic) ?? -1, diagnostic) }));
}
