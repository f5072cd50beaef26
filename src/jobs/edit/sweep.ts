import { addTo } from "../../core/base/collections.js";
import { OperandSpans } from "../../core/code/operand-spans.js";
import { opcodeName } from "../../core/grammar/names.js";
import { Op } from "../../core/grammar/op.generated.js";
import { GraphWord, isNonSemantic, SourceWord, setNamed } from "../../core/grammar/sets.js";
import { Fate } from "../../core/scan/kernel-protocol.js";
import type { Edit } from "./cursor.js";
import type { Splice } from "./splice.js";
import { countUses, idPositions, idsInAdded } from "./uses.js";

const PLAIN_VALUES = [Op.Undef, Op.Constant, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantNull, Op.ConstantComposite];
const PLAIN_TEXTS = [Op.String, Op.SourceContinued, Op.SourceExtension, Op.ModuleProcessed];
const CONTINUATIONS = [Op.ConstantCompositeContinuedINTEL, Op.TypeStructContinuedINTEL];
/** All of a DebugTensor's ids but the tensor: its type, its set, its name and its index. */
const TENSOR_RECORD_WORDS = [1, 3, GraphWord.Name, GraphWord.Rest];
const ANNOTATIONS = [Op.Name, Op.Decorate, Op.DecorateId, Op.DecorateString];

/** The rows that an instruction refers to. */
function references(splice: Splice, spans: OperandSpans, row: number): number[] {
  const { code } = splice;
  if (code.opcode(row) === Op.String) return [];
  const words = splice.wordsOf(row);
  return idPositions(spans.read(row, words)).map((position) => code.rowOf(words[position]));
}

/** Nothing that the application can see or set: no variable, specialization constant or graph constant. */
function isDispensable({ code }: Edit, row: number): boolean {
  const opcode = code.opcode(row);
  if (opcode === Op.ExtInstImport) return setNamed(code.literalString(row, 2)).kind !== "other";
  if (opcode === Op.String) return true;
  if (row + 1 < code.count && CONTINUATIONS.includes(code.opcode(row + 1))) return false;
  return PLAIN_VALUES.includes(opcode) || opcodeName(opcode).startsWith("OpType");
}

function dropUnusedExtensions(editor: Edit): void {
  const { code, removed } = editor.splice;
  const dropsAll = (rows: number[]): boolean => rows.every((row) => removed[row]);
  const imports = code.rowsWith(Op.ExtInstImport).filter((row) => isNonSemantic(code.literalString(row, 2)));
  for (const row of code.rowsWith(Op.Extension)) {
    const name = code.literalString(row, 1);
    if (name === "SPV_KHR_non_semantic_info" && dropsAll(imports)) removed[row] = 1;
    if (name === "SPV_KHR_relaxed_extended_instruction" && dropsAll(code.rowsWith(Op.ExtInstWithForwardRefsKHR)))
      removed[row] = 1;
  }
}

function keptNonSemanticRows({ code, removed }: Splice): number[] {
  const rows: number[] = [];
  for (let row = 0; row < removed.length; row++)
    if (!removed[row] && isNonSemantic(code.setName(row) ?? "")) rows.push(row);
  return rows;
}

/** Whatever refers to a removed record would dangle: its names and decorations, and other non-semantic instructions. */
function removeDependents(editor: Edit, spans: OperandSpans, isGone: (row: number) => boolean): void {
  const { code, removed } = editor.splice;
  const dependents = new Map<number, number[]>();
  for (const row of keptNonSemanticRows(editor.splice))
    for (const target of references(editor.splice, spans, row)) addTo(dependents, target, row);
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
    if (left.length < targets.length) editor.replace({ row }).add("OpGroupDecorate", group, ...left);
  }
}

/** Whose references count. What a name is given to is the program's own, used or not, so removing the name makes no suspect of it. */
function fatesOf({ code, removed }: Splice, suspects: number[]): Uint8Array {
  const fates = removed.slice();
  // These refer to nothing, and may be long.
  for (const row of code.rowsWith(...PLAIN_TEXTS)) fates[row] = Fate.Skipped;
  for (const row of code.rowsWith(Op.Source).filter((each) => removed[each])) {
    fates[row] = Fate.Skipped;
    suspects.push(code.operandRow(row, SourceWord.File));
  }
  for (const row of code.rowsWith(Op.Name, Op.MemberName, Op.GroupDecorate))
    if (removed[row]) fates[row] = code.opcode(row) === Op.GroupDecorate ? Fate.Kept : Fate.Skipped;
  for (const row of code.recordRows("graph", "DebugTensor").filter((each) => removed[each])) {
    fates[row] = Fate.Skipped;
    for (const word of TENSOR_RECORD_WORDS) suspects.push(code.operandRow(row, word));
  }
  return fates;
}

/** Adds the rows that only removed instructions use. */
function addOrphans(rows: number[], uses: Uint32Array, removed: Uint8Array): void {
  for (let row = 0; row < removed.length; row++)
    if (removed[row] === 0 && uses[2 * row + Fate.Kept] === 0 && uses[2 * row + Fate.Removed] > 0) rows.push(row);
}

/** After instructions have been removed, removes what depends on them, what only they used, and `suspects` if nothing uses them. */
export function sweep(editor: Edit, suspects: number[] = []): void {
  const { code, removed, additions } = editor.splice;
  const spans = new OperandSpans(code);
  const addedIds = new Set(additions.flatMap(({ words }) => idsInAdded(spans, words)));
  const pending = suspects.slice();
  removeDependents(editor, spans, (target) => removed[target] === 1 && !addedIds.has(code.ids[target]));

  const uses = countUses(editor.splice, spans, fatesOf(editor.splice, pending));
  const isFree = (row: number): boolean => row >= 0 && removed[row] === 0 && uses[2 * row + Fate.Kept] === 0;
  addOrphans(pending, uses, removed);
  for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
    if (!isFree(row) || addedIds.has(code.ids[row]) || !isDispensable(editor, row)) continue;
    removed[row] = 1;
    for (const target of references(editor.splice, spans, row))
      if (--uses[2 * target + Fate.Kept] === 0) pending.push(target);
  }
  if (addedIds.size === 0) dropUnusedExtensions(editor);
}
