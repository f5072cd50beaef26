import { Op } from "../../core/grammar/op.generated.js";
import type { Passes } from "../../core/scan/passes.js";
import { allowsExtraOperands, importFaults } from "./import-rules.js";

/** Whether a module has no diagnostics, as far as can be told without decoding it. Nearly all of a build's shaders pass. */
export function isPlainlySound(passes: Passes): boolean {
  const extensions = passes.rowsWith(Op.Extension).map((row) => passes.literalString(row, 1));
  const isSoundImport = (name: string): boolean => importFaults(name, passes.version, extensions).length === 0;
  return [...passes.imports.values()].every(isSoundImport) && passes.doubtfulRows(allowsExtraOperands).length === 0;
}
