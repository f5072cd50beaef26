import { opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import { isNonSemantic, setNamed } from "../grammar/sets.js";
import { OperandSpans } from "../instructions.js";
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
function references(editor: Editor, spans: OperandSpans, row: number): number[] {
  const { count, kinds, starts, words } = spans.read(row, editor.wordsOf(row));
  const targets: number[] = [];
  for (let at = 0; at < count; at++)
    if (kinds[at] === "id" || kinds[at] === "type" || kinds[at] === "unknown")
      targets.push(editor.code.rowOf(words[starts[at]]));
  return targets;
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
  if (opcode === Op.ExtInstImport) return setNamed(code.literalString(row, 2)).kind !== "other";
  if (row + 1 < code.count && CONTINUATIONS.includes(code.opcode(row + 1))) return false;
  return PLAIN_VALUES.includes(opcode) || opcodeName(opcode).startsWith("OpType");
}

function dropUnusedExtensions(editor: Editor): void {
  const { code, removed } = editor;
  const dropsAll = (rows: number[]): boolean => rows.length > 0 && rows.every((row) => removed[row]);
  const imports = code.rowsWith(Op.ExtInstImport).filter((row) => isNonSemantic(code.literalString(row, 2)));
  const forwardRecords = code.rowsWith(Op.ExtInstWithForwardRefsKHR);
  for (const row of code.rowsWith(Op.Extension)) {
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
  const spans = new OperandSpans(code);
  const namedTensors = new Set(code.recordRows("graph", "DebugTensor"));
  const uses = new Uint32Array(code.count);
  const addedIds = new Set(editor.added.flatMap(idsInAdded));
  const pending = [...suspects];
  const isGone = (target: number): boolean => removed[target] === 1 && !addedIds.has(code.ids[target]);

  for (let row = 0; row < code.count; row++) {
    const targets = references(editor, spans, row);
    if (!code.isDebug(row) && isNonSemantic(code.setName(row) ?? "") && targets.some(isGone)) removed[row] = 1;
    if (!removed[row]) for (const target of targets) uses[target]++;
    // What a name is given to is the program's own, used or not.
    else if (namedTensors.has(row)) pending.push(...targets.slice(0, 2), ...targets.slice(3, 5));
    else if (code.opcode(row) !== Op.Name && code.opcode(row) !== Op.MemberName)
      for (const target of targets) pending.push(target);
  }
  for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
    if (row < 0 || removed[row] || uses[row] > 0 || addedIds.has(code.ids[row]) || !isDispensable(editor, row))
      continue;
    removed[row] = 1;
    for (const target of references(editor, spans, row)) if (--uses[target] === 0) pending.push(target);
  }
  // A name or decoration of a removed record would dangle.
  for (const row of code.rowsWith(Op.Name, Op.Decorate)) if (isGone(code.operandRow(row, 1))) removed[row] = 1;
  if (editor.added.length === 0) dropUnusedExtensions(editor);
}
