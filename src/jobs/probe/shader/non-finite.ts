// Reports the instructions that make a NaN or an infinity from operands that have none, and those that first use a NaN from elsewhere.

import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { ACROSS_LANES, type Computation, computationsIn, inputsOf } from "./computations.js";
import { CooperativeMatrices } from "./cooperative.js";
import { addAny, addUnless } from "./functions.js";
import { FROM_CONSTANT, READ_AT, Subject } from "./marks.js";
import { addTests, isFloat, keepExact, partsOf, scalarTypeOf, type Value, valueOfId } from "./numbers.js";
import { isNanConstant, Origins } from "./origins.js";
import type { Message } from "./outlets.js";
import type { Report, Reporter } from "./reporter.js";
import { addUnsetReports } from "./unset.js";

const SUBGROUPS_IN_CORE = 0x10300;
const SUBGROUP_SCOPE = 3;
const KEPT_REPORTS = 2;

type Kind = Subject.Nan | Subject.Infinity;

/** The new value, where that is not the instruction's result. */
function madeBy(editor: Editor, place: Cursor, { row, op, operands }: Computation): Value {
  const result = valueOfId(editor, editor.code.ids[row]);
  if (op === "OpAtomicFAddEXT") return { ...result, id: place.add("OpFAdd", result.type, ...operands) };
  if (op !== "PackHalf2x16") return result;
  const { type } = valueOfId(editor, operands[0]);
  const id = place.add("OpExtInst", type, editor.code.word(row, 3), "UnpackHalf2x16", result.id);
  keepExact(editor, id);
  return { id, type };
}

/** Whether any scalar is made from others that are sound, and whether any operand is a NaN. */
function addVerdicts(
  editor: Editor,
  body: Cursor,
  kind: Kind,
  shape: { op: string; columns: number; isAcrossLanes: boolean },
  values: Value[][],
): { isMade: number; isGiven: number } {
  const [result, ...operands] = values.map((scalars) =>
    scalars.map((each) => (isFloat(editor, each) ? addTests(editor, body, each) : undefined)),
  );
  const made = result.flatMap((tests, at) => {
    if (!tests) return [];
    const inputs = inputsOf(shape.op, operands, at, result.length, shape.columns);
    let excuse = addAny(
      editor,
      body,
      inputs.flatMap((each) => (!each ? [] : kind === Subject.Nan ? each.isNan : [each.isNan, each.isInf])),
    );
    if (shape.isAcrossLanes) {
      editor.require("GroupNonUniform", "GroupNonUniformVote");
      excuse = body.add("OpGroupNonUniformAny", editor.type("OpTypeBool"), editor.uint(SUBGROUP_SCOPE), excuse);
    }
    return addUnless(editor, body, kind === Subject.Nan ? tests.isNan : tests.isInf, excuse);
  });
  return {
    isMade: addAny(editor, body, made),
    isGiven: addAny(
      editor,
      body,
      operands.flat().flatMap((each) => each?.isNan ?? []),
    ),
  };
}

/** `origins` is for NaNs, and only where all of the code is probed: otherwise a NaN may have been made by the rest. */
function addReport(
  reporter: Reporter,
  kind: Kind,
  computation: Computation,
  matrices: CooperativeMatrices,
  origins?: Origins,
): void {
  const { editor } = reporter;
  const { code } = editor;
  const { row, op, operands } = computation;
  const given = [code.ids[row], ...operands].map((id) => valueOfId(editor, id));
  const isCooperative = given.some((value) => matrices.has(value));
  const hasFloats = (value: Value): boolean => isFloat(editor, value) || matrices.has(value);
  const isMaker = computation.isMaker && (hasFloats(given[0]) || op === "PackHalf2x16");
  const isUser = origins && op !== "OpBitcast" && given.slice(1).some(hasFloats);
  if (!(isMaker || isUser) || !given.every((value) => matrices.has(value) || scalarTypeOf(editor, value.type))) return;

  const place = editor.after({ row });
  const values = [madeBy(editor, place, computation), ...given.slice(1)].map((value) =>
    matrices.has(value) ? matrices.worstOf(place, value) : value,
  );
  const parts = partsOf(editor, values[0].type);
  const columns = parts && partsOf(editor, parts.type) ? parts.count : 1;
  const isAcrossLanes = (isCooperative || ACROSS_LANES.includes(op)) && editor.splice.version >= SUBGROUPS_IN_CORE;
  const isFolded = operands.some((id) => isNanConstant(code, id));
  const messages = ([result, ...rest]: string[]): Message[] => {
    const sum = `${result} = ${op} ${rest.join(", ")}${isCooperative ? ", as the largest element of each" : ""}`;
    const use = { format: `${Subject.NanOperand}: ${sum}; ${isFolded ? FROM_CONSTANT : READ_AT}`, kept: 1 };
    return [...(isMaker ? [{ format: `${kind}: ${sum}`, kept: KEPT_REPORTS }] : []), ...(isUser ? [use] : [])];
  };
  const conditions: Report["conditions"] = (body, scalars) => {
    const { isMade, isGiven } = addVerdicts(editor, body, kind, { op, columns, isAcrossLanes }, scalars);
    if (isMaker) origins?.see(body, isMade);
    const use = isUser && { holds: origins.see(body, isGiven), extras: isFolded ? [] : origins.loadReads(body) };
    return [...(isMaker ? [{ holds: isMade }] : []), ...(use ? [use] : [])];
  };
  reporter.add(place, { about: code.ids[row], values, messages, conditions });
}

/** `isWhole` says that `rows` are all of the module's code. */
export function addNonFiniteReports(
  reporter: Reporter,
  { nan, inf }: { nan?: boolean; inf?: boolean },
  rows: number[],
  isWhole: boolean,
): void {
  const { editor } = reporter;
  const computations = computationsIn(editor.code, rows);
  const matrices = new CooperativeMatrices(editor);
  const origins = nan ? new Origins(editor) : undefined;
  if (isWhole) origins?.noteReads(rows);
  if (origins) addUnsetReports(reporter, origins, computations);
  for (const each of computations) {
    if (nan) addReport(reporter, Subject.Nan, each, matrices, isWhole ? origins : undefined);
    if (inf) addReport(reporter, Subject.Infinity, each, matrices);
  }
}
