// Scalars, vectors and matrices, taken apart for testing and printing.

import { opcodeIn } from "../../../core/base/bytes.js";
import { Op } from "../../../core/grammar/op.generated.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";

export interface Value {
  id: number;
  type: number;
}

export interface ScalarType {
  kind: "bool" | "float" | "signed" | "unsigned";
  width: number;
}

/** The type and number of a vector's components or a matrix's columns; undefined for any other type. */
export function partsOf(editor: Editor, type: number): { type: number; count: number } | undefined {
  const words = editor.definitionOf(type);
  return [Op.TypeVector, Op.TypeMatrix].includes(opcodeIn(words[0])) ? { type: words[2], count: words[3] } : undefined;
}

/** What a scalar, vector or matrix is made of; undefined for any other type. */
export function scalarTypeOf(editor: Editor, type: number): ScalarType | undefined {
  const column = partsOf(editor, type)?.type ?? type;
  const words = editor.definitionOf(partsOf(editor, column)?.type ?? column);
  if (opcodeIn(words[0]) === Op.TypeBool) return { kind: "bool", width: 1 };
  if (opcodeIn(words[0]) === Op.TypeFloat) return { kind: "float", width: words[2] };
  return opcodeIn(words[0]) === Op.TypeInt ? { kind: words[3] ? "signed" : "unsigned", width: words[2] } : undefined;
}

const FAST_MATH_DEFAULT = 6028;

/** Otherwise a driver may cancel a conversion against the one that made its value, and lose an overflow. */
export function keepExact(editor: Editor, id: number): void {
  const { code } = editor;
  // That mode rules out the older decoration.
  if (code.rowsWith(Op.ExecutionModeId).some((row) => code.word(row, 2) === FAST_MATH_DEFAULT))
    editor.add("OpDecorate", id, "FPFastMathMode", "None");
  else editor.add("OpDecorate", id, "NoContraction");
}

export function valueOfId(editor: Editor, id: number): Value {
  const { code } = editor;
  return { id, type: code.ids[code.typeRow(code.rowOf(id))] ?? 0 };
}

export const isFloat = (editor: Editor, { type }: Value): boolean => scalarTypeOf(editor, type)?.kind === "float";

/** The same value in 32 bits, if it has fewer. A module may be allowed to do nothing else with a narrow one. */
export function widened(editor: Editor, place: Cursor, value: Value): Value {
  const { kind, width } = scalarTypeOf(editor, value.type) as ScalarType;
  if (width >= 32 || kind === "bool") return value;
  const scalar =
    kind === "float" ? editor.type("OpTypeFloat", 32) : editor.type("OpTypeInt", 32, Number(kind === "signed"));
  const parts = partsOf(editor, value.type);
  if (parts && partsOf(editor, parts.type)) {
    const columns = extracted(editor, place, value).map((column) => widened(editor, place, column));
    const type = editor.type("OpTypeMatrix", columns[0].type, parts.count);
    return { type, id: place.add("OpCompositeConstruct", type, ...columns.map(({ id }) => id)) };
  }
  const type = parts ? editor.type("OpTypeVector", scalar, parts.count) : scalar;
  const id = place.add({ float: "OpFConvert", signed: "OpSConvert", unsigned: "OpUConvert" }[kind], type, value.id);
  if (kind === "float") keepExact(editor, id);
  return { type, id };
}

function extracted(editor: Editor, place: Cursor, { id, type }: Value): Value[] {
  const { type: part = 0, count = 0 } = partsOf(editor, type) ?? {};
  return Array.from({ length: count }, (_, at) => ({ type: part, id: place.add("OpCompositeExtract", part, id, at) }));
}

export function scalarsOf(editor: Editor, place: Cursor, value: Value): Value[] {
  return partsOf(editor, value.type)
    ? extracted(editor, place, value).flatMap((part) => scalarsOf(editor, place, part))
    : [value];
}

/** How debug printf shows a widened value: with enough digits to tell any two apart. */
export function formatOf(editor: Editor, type: number): string {
  const parts = partsOf(editor, type);
  if (parts) return `(${new Array(parts.count).fill(formatOf(editor, parts.type)).join(", ")})`;
  const { kind, width } = scalarTypeOf(editor, type) as ScalarType;
  const [narrow, wide] = {
    float: ["%.9g", "~%.9g [%08x %08x]"],
    signed: ["%d", "%ld"],
    unsigned: ["%u", "%lu"],
    bool: ["%u"],
  }[kind];
  return width > 32 ? wide : narrow;
}

/** What `formatOf` takes for a scalar. The validation layer garbles a message with a double in it, so that goes as a float and as bits. */
export function argumentsFor(editor: Editor, place: Cursor, value: Value): Value[] {
  const { kind, width } = scalarTypeOf(editor, value.type) as ScalarType;
  const add = (op: string, type: number, ...operands: number[]): Value => ({
    type,
    id: place.add(op, type, ...operands),
  });
  const uint = editor.type("OpTypeInt", 32, 0);
  if (kind === "bool") return [add("OpSelect", uint, value.id, editor.uint(1), editor.uint(0))];
  if (kind !== "float" || width === 32) return [value];
  const bits = place.add("OpBitcast", editor.type("OpTypeVector", uint, 2), value.id);
  return [
    add("OpFConvert", editor.type("OpTypeFloat", 32), value.id),
    ...[1, 0].map((word) => add("OpCompositeExtract", uint, bits, word)),
  ];
}

/** Whether a float of 32 or 64 bits is a NaN, or is infinite. It tests bits, since fast math may take it that no float is either. */
export function addTests(editor: Editor, place: Cursor, { id, type }: Value): { isNan: number; isInf: number } {
  const [uint, bool] = [editor.type("OpTypeInt", 32, 0), editor.type("OpTypeBool")];
  const isDouble = scalarTypeOf(editor, type)?.width === 64;
  const bits = place.add("OpBitcast", isDouble ? editor.type("OpTypeVector", uint, 2) : uint, id);
  let magnitude = place.add(
    "OpBitwiseAnd",
    uint,
    isDouble ? place.add("OpCompositeExtract", uint, bits, 1) : bits,
    editor.uint(0x7fffffff),
  );
  if (isDouble) {
    // Any bit of the low word makes the fraction other than 0.
    const hasLow = place.add("OpINotEqual", bool, place.add("OpCompositeExtract", uint, bits, 0), editor.uint(0));
    magnitude = place.add(
      "OpBitwiseOr",
      uint,
      magnitude,
      place.add("OpSelect", uint, hasLow, editor.uint(1), editor.uint(0)),
    );
  }
  const infinity = editor.uint(isDouble ? 0x7ff00000 : 0x7f800000);
  return {
    isNan: place.add("OpUGreaterThan", bool, magnitude, infinity),
    isInf: place.add("OpIEqual", bool, magnitude, infinity),
  };
}
