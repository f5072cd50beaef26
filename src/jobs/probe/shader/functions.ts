// A probe's work is in functions of its own, so that the shader's blocks, and the lines in them, stay as they are.
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";

/** Adds a function that gives nothing. `write` must add no other function. */
export function addFunction(
  editor: Editor,
  types: number[],
  write: (body: Cursor, parameters: number[]) => void,
): number {
  const [body, none] = [editor.atEnd(), editor.type("OpTypeVoid")];
  const id = body.add("OpFunction", none, "None", editor.type("OpTypeFunction", none, ...types));
  const parameters = types.map((type) => body.add("OpFunctionParameter", type));
  body.add("OpLabel");
  write(body, parameters);
  body.add("OpReturn");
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
