import { addTo } from "../base/collections.js";
import { opcodeName } from "../grammar/names.js";
import { Op } from "../grammar/op.generated.js";
import { isNonSemantic, setNamed } from "../grammar/sets.js";
import { OperandSpans } from "../instructions.js";
import { type Editor, instruction } from "./editor.js";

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
const ANNOTATIONS = [Op.Name, Op.Decorate, Op.DecorateId, Op.DecorateString];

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
  const dropsAll = (rows: number[]): boolean => rows.every((row) => removed[row]);
  const imports = code.rowsWith(Op.ExtInstImport).filter((row) => isNonSemantic(code.literalString(row, 2)));
  const forwardRecords = code.rowsWith(Op.ExtInstWithForwardRefsKHR);
  for (const row of code.rowsWith(Op.Extension)) {
    const name = code.literalString(row, 1);
    if (name === "SPV_KHR_non_semantic_info" && dropsAll(imports)) removed[row] = 1;
    if (name === "SPV_KHR_relaxed_extended_instruction" && dropsAll(forwardRecords)) removed[row] = 1;
  }
}

/** Whatever refers to a removed record would dangle: its names and decorations, and other non-semantic instructions. */
function removeDependents(editor: Editor, spans: OperandSpans, isGone: (row: number) => boolean): void {
  const { code, removed } = editor;
  const dependents = new Map<number, number[]>();
  for (const row of code.rowsWith(Op.ExtInst, Op.ExtInstWithForwardRefsKHR)) {
    if (removed[row] || !isNonSemantic(code.setName(row) ?? "")) continue;
    for (const target of references(editor, spans, row)) addTo(dependents, target, row);
  }
  // A reference can point forwards, so one pass in module order would not do.
  const gone = [...dependents.keys()].filter(isGone);
  for (const target of gone) {
    for (const row of dependents.get(target) ?? []) {
      if (!removed[row]) gone.push(row);
      removed[row] = 1;
    }
  }
  for (const row of code.rowsWith(...ANNOTATIONS)) if (isGone(code.operandRow(row, 1))) removed[row] = 1;
  for (const row of code.rowsWith(Op.GroupDecorate)) {
    const [group, ...targets] = code.words(row, 1);
    const left = targets.filter((id) => !isGone(code.rowOf(id)));
    if (left.length < targets.length) editor.replace(row, [instruction(Op.GroupDecorate, [group].concat(left))]);
  }
}

/** After instructions have been removed, removes what depends on them, what only they used, and `suspects` if nothing uses them. */
export function sweep(editor: Editor, suspects: number[] = []): void {
  const { code, removed } = editor;
  const spans = new OperandSpans(code);
  const namedTensors = new Set(code.recordRows("graph", "DebugTensor"));
  const uses = new Uint32Array(code.count);
  const { added } = editor;
  const addedIds = new Set(added.flatMap(idsInAdded));
  const pending = [...suspects];
  removeDependents(editor, spans, (target) => removed[target] === 1 && !addedIds.has(code.ids[target]));

  for (let row = 0; row < code.count; row++) {
    const targets = references(editor, spans, row);
    if (!removed[row] || code.opcode(row) === Op.GroupDecorate) for (const target of targets) uses[target]++;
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
  if (added.length === 0) dropUnusedExtensions(editor);
}
