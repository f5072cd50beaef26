// The code that reads a part of a variable, and never outside it.
import { Op } from "../../../core/grammar/op.generated.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import type { LateIndex, Part } from "./leaves.js";
import type { Value } from "./numbers.js";

/** The row of the type that some of a part's indexes lead to. */
function typeAfter({ code }: Editor, { holder }: Part, indexes: Part["indexes"]): number {
  return indexes.reduce<number>(
    (type, index) => code.operandRow(type, code.opcode(type) === Op.TypeStruct ? 2 + (index as number) : 2),
    code.operandRow(code.typeRow(code.rowOf(holder)), 3),
  );
}

/** `guards` gets, for each late index, whether it is in range. Where one is not, element 0 is read. */
export function readPart(editor: Editor, place: Cursor, part: Part, guards: number[]): Value {
  const { code } = editor;
  const { holder, storage, indexes } = part;
  const type = code.ids[part.type];
  if (storage === null)
    return {
      type,
      id: indexes.length > 0 ? place.add("OpCompositeExtract", type, holder, ...(indexes as number[])) : holder,
    };
  const uint = editor.type("OpTypeInt", 32, 0);
  const steps: number[] = [];
  const pointerTo = (pointee: number, path: number[]): number =>
    path.length > 0
      ? place.add("OpAccessChain", editor.type("OpTypePointer", storage, pointee), holder, ...path)
      : holder;
  const lengthOf = (whole: number): number => {
    if (code.opcode(whole) === Op.TypeArray) return code.word(whole, 3);
    if (code.opcode(whole) !== Op.TypeRuntimeArray) return editor.uint(code.word(whole, 3));
    const block = code.ids[typeAfter(editor, part, indexes.slice(0, steps.length - 1))];
    return place.add("OpArrayLength", uint, pointerTo(block, steps.slice(0, -1)), indexes[steps.length - 1] as number);
  };
  const checked = ({ value, whole }: LateIndex): number => {
    const given =
      typeof value === "number" ? { id: editor.uint(value), type: uint } : readPart(editor, place, value, guards);
    const index = given.type === uint ? given.id : place.add("OpBitcast", uint, given.id);
    const isInside = place.add("OpULessThan", editor.type("OpTypeBool"), index, lengthOf(whole));
    guards.push(isInside);
    return place.add("OpSelect", uint, isInside, index, editor.uint(0));
  };
  for (const index of indexes) steps.push(typeof index === "number" ? editor.uint(index) : checked(index));
  return { type, id: place.add("OpLoad", type, pointerTo(type, steps)) };
}
