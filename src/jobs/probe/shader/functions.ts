// A probe's work is in functions of its own, so that the shader's blocks, and the lines in them, stay as they are.
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";

/** Adds a function that gives nothing or, with `result`, the value that `write` gives. `write` must add no other function. */
export function addFunction(
  editor: Editor,
  types: number[],
  write: (body: Cursor, parameters: number[]) => unknown,
  result?: number,
): number {
  const [body, type] = [editor.atEnd(), result ?? editor.type("OpTypeVoid")];
  const id = body.add("OpFunction", type, "None", editor.type("OpTypeFunction", type, ...types));
  const parameters = types.map((each) => body.add("OpFunctionParameter", each));
  body.add("OpLabel");
  const value = write(body, parameters);
  if (result === undefined) body.add("OpReturn");
  else body.add("OpReturnValue", value as number);
  body.add("OpFunctionEnd");
  return id;
}

/** With no condition, the code always runs. */
export function addIf(editor: Editor, body: Cursor, condition: number | undefined, write: () => void): void {
  if (condition === undefined) {
    write();
    return;
  }
  const [taken, merge] = [editor.newId(), editor.newId()];
  body.add("OpSelectionMerge", merge, "None");
  body.add("OpBranchConditional", condition, taken, merge);
  body.define(taken, "OpLabel");
  write();
  body.add("OpBranch", merge);
  body.define(merge, "OpLabel");
}

export function addCall(editor: Editor, place: Cursor, target: number, ...values: number[]): void {
  place.add("OpFunctionCall", editor.type("OpTypeVoid"), target, ...values);
}

/** Whether any of some booleans is true. */
export function addAny(editor: Editor, body: Cursor, tests: number[]): number {
  const bool = editor.type("OpTypeBool");
  return tests.length === 0
    ? editor.constant(bool, false)
    : tests.reduce((a, b) => body.add("OpLogicalOr", bool, a, b));
}

export function addUnless(editor: Editor, body: Cursor, test: number, exception: number): number {
  const bool = editor.type("OpTypeBool");
  return body.add("OpLogicalAnd", bool, test, body.add("OpLogicalNot", bool, exception));
}
