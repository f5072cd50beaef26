import { opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import { isNonSemantic } from "../grammar/sets.js";
import { operandsOf } from "../module/operands.js";
import { Tag } from "../scan/protocol.js";
import { LAST_TAG } from "../shader/records.js";
import type { Editor } from "./editor.js";

const PLAIN_VALUES = [
  Op.String,
  Op.Undef,
  Op.Constant,
  Op.ConstantTrue,
  Op.ConstantFalse,
  Op.ConstantNull,
  Op.ConstantComposite,
];
const CONTINUATIONS = [Op.ConstantCompositeContinuedINTEL, Op.TypeStructContinuedINTEL];

/** The rows that an instruction refers to. A word that may be an id counts, so nothing in use is ever removed. */
function references({ code }: Editor, row: number, words: Uint32Array): number[] {
  if (code.tags[row] === Tag.Constant) return [code.rowOf(words[1])];
  if (code.tags[row] === Tag.Bulk)
    return Array.from(words.subarray(1), (id, at) => (at === 1 && id === code.ids[row] ? -1 : code.rowOf(id)));
  return operandsOf(code, row, words)
    .filter(({ kind }) => kind === "id" || kind === "unknown")
    .map(({ at }) => code.rowOf(words[at]));
}

/** The ids in one of the few kinds of instruction that the writers add. */
function idsInAdded(words: number[]): number[] {
  const opcode = words[0] & 0xffff;
  if (opcode === Op.ExtInst) return words.filter((_, at) => at !== 0 && at !== 4);
  return opcode === Op.Constant ? [words[1]] : opcode === Op.Source ? [words[3]] : [];
}

/** Nothing that the application can see or set: no variable, specialization constant or graph constant. */
function isDispensable({ code }: Editor, row: number): boolean {
  const opcode = code.opcode(row);
  if (opcode === Op.ExtInstImport) return code.imports.get(code.ids[row])?.set.kind !== "other";
  if (row + 1 < code.count && CONTINUATIONS.includes(code.opcode(row + 1))) return false;
  return PLAIN_VALUES.includes(opcode) || opcodeName(opcode).startsWith("OpType");
}

function dropUnusedExtensions(editor: Editor): void {
  const { code, removed } = editor;
  const dropsAll = (rows: number[]): boolean => rows.length > 0 && rows.every((row) => removed[row]);
  const imports = code.rowsTagged(Tag.Import).filter((row) => isNonSemantic(code.literalString(row, 2)));
  const forwardRecords = code
    .rowsTagged(Tag.ExtInst, LAST_TAG)
    .filter((row) => code.opcode(row) === Op.ExtInstWithForwardRefsKHR);
  for (const row of code.rowsTagged(Tag.Extension)) {
    const name = code.literalString(row, 1);
    if (name === "SPV_KHR_non_semantic_info" && dropsAll(imports)) removed[row] = 1;
    if (name === "SPV_KHR_relaxed_extended_instruction" && dropsAll(forwardRecords)) removed[row] = 1;
  }
}

/**
 * After instructions have been removed, removes what only they used, and `suspects` if nothing uses them.
 * A non-semantic instruction that refers to a removed one goes with it.
 */
export function sweep(editor: Editor, suspects: number[] = []): void {
  const { code, removed } = editor;
  const uses = new Uint32Array(code.count);
  const addedIds = new Set(editor.added.flatMap(idsInAdded));
  const pending = [...suspects];
  const isGone = (target: number): boolean => removed[target] === 1 && !addedIds.has(code.ids[target]);

  for (let row = 0; row < code.count; row++) {
    const targets = references(editor, row, editor.wordsOf(row));
    if (code.tags[row] === Tag.ExtInst && isNonSemantic(code.setOf(row)?.name ?? "") && targets.some(isGone))
      removed[row] = 1;
    if (!removed[row]) for (const target of targets) uses[target]++;
    // What a name is given to is the program's own, used or not.
    else if (code.tags[row] === Tag.DebugTensor) pending.push(...targets.slice(0, 2), ...targets.slice(3, 5));
    else if (code.tags[row] !== Tag.Name && code.tags[row] !== Tag.Note)
      for (const target of targets) pending.push(target);
  }
  for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
    if (row < 0 || removed[row] || uses[row] > 0 || addedIds.has(code.ids[row]) || !isDispensable(editor, row))
      continue;
    removed[row] = 1;
    for (const target of references(editor, row, editor.wordsOf(row))) if (--uses[target] === 0) pending.push(target);
  }
  // A name or decoration of a removed record would dangle.
  for (let row = 0; row < code.count; row++) {
    if ((code.tags[row] === Tag.Name || code.tags[row] === Tag.Decorate) && isGone(code.operandRow(row, 1)))
      removed[row] = 1;
  }
  if (editor.added.length === 0) dropUnusedExtensions(editor);
}
