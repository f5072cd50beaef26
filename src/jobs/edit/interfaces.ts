// An entry point lists the global variables that its code uses.

import { addTo } from "../../core/base/collections.js";
import { interfaceOf } from "../../core/code/entry-points.js";
import { OperandSpans } from "../../core/code/operand-spans.js";
import { Op } from "../../core/grammar/op.generated.js";
import { idsInAdded } from "./added-ids.js";
import type { Edit } from "./cursor.js";

const [INPUT, OUTPUT, FUNCTION] = [1, 3, 7];
/** Before this version, only inputs and outputs are listed. */
const LISTS_ALL = 0x10400;

/** The ids that each function's added code refers to, and the functions that its old code calls. */
function referencesByFunction({ code, splice }: Edit): Map<number, number[]> {
  const references = new Map<number, number[]>();
  const spans = new OperandSpans(code);
  let addedFunction: number | undefined;
  for (const { row, words } of splice.sortedAdditions) {
    if ((words[0] & 0xffff) === Op.Function) addedFunction = words[2];
    const body = code.bodyAt(row);
    const owner = addedFunction ?? (body?.kind === "function" && row > body.start ? body.id : undefined);
    if (owner !== undefined) for (const id of idsInAdded(spans, words)) addTo(references, owner, id);
    if ((words[0] & 0xffff) === Op.FunctionEnd) addedFunction = undefined;
  }
  if (references.size > 0)
    for (const row of code.rowsWith(Op.FunctionCall)) addTo(references, code.bodyAt(row)?.id ?? 0, code.word(row, 3));
  return references;
}

/** Adds to each entry point the variables that the added code makes it use. */
export function completeInterfaces(editor: Edit): void {
  const { code, splice } = editor;
  const references = referencesByFunction(editor);
  const mustBeListed = (id: number): boolean => {
    const words = editor.definitionOf(id);
    if (![Op.Variable, Op.UntypedVariableKHR].includes(words[0] & 0xffff)) return false;
    return splice.version >= LISTS_ALL ? words[3] !== FUNCTION : words[3] === INPUT || words[3] === OUTPUT;
  };
  for (const row of references.size > 0 ? code.rowsWith(Op.EntryPoint) : []) {
    const reached = new Set([code.word(row, 2)]);
    for (const id of reached) for (const next of references.get(id) ?? []) reached.add(next);
    const name = code.stringBytes(row, 3);
    const listed = interfaceOf(code, row);
    const missing = [...reached].filter((id) => !listed.includes(id) && mustBeListed(id));
    if (missing.length > 0 && !splice.removed[row])
      editor.replace({ row }).add("OpEntryPoint", code.word(row, 1), code.word(row, 2), name, ...listed, ...missing);
  }
}
