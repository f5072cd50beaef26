// A cooperative matrix has no components to name, so an invocation's part of it is tested by its worst element.
import { opcodeIn } from "../../../core/base/bytes.js";
import { cached } from "../../../core/base/collections.js";
import { Op } from "../../../core/grammar/op.generated.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { addFunction } from "./functions.js";
import { scalarTypeOf, type Value, widened } from "./numbers.js";

const LENGTH_OPS: Readonly<Record<number, string>> = {
  [Op.TypeCooperativeMatrixKHR]: "OpCooperativeMatrixLengthKHR",
  [Op.TypeCooperativeMatrixNV]: "OpCooperativeMatrixLengthNV",
};

export class CooperativeMatrices {
  private readonly functions = new Map<number, number>();

  constructor(private readonly editor: Editor) {}

  /** Whether a value is one, of floats. */
  has({ type }: Value): boolean {
    const words = this.editor.definitionOf(type);
    const element = opcodeIn(words[0]) in LENGTH_OPS ? scalarTypeOf(this.editor, words[2]) : undefined;
    return element?.kind === "float" && element.width <= 32;
  }

  /** A NaN if it has one, and else the element of the greatest magnitude. */
  worstOf(place: Cursor, matrix: Value): Value {
    const type = this.editor.type("OpTypeFloat", 32);
    const target = cached(this.functions, matrix.type, () =>
      addFunction(this.editor, [matrix.type], (body, [id]) => this.search(body, { id, type: matrix.type }), type),
    );
    return { type, id: place.add("OpFunctionCall", type, target, matrix.id) };
  }

  private search(body: Cursor, matrix: Value): number {
    const { editor } = this;
    const [uint, bool, words] = [
      editor.type("OpTypeInt", 32, 0),
      editor.type("OpTypeBool"),
      editor.definitionOf(matrix.type),
    ];
    const pointerTo = (type: number): number => editor.type("OpTypePointer", "Function", type);
    const copy = body.add("OpVariable", pointerTo(matrix.type), "Function");
    const [index, worst] = [0, 1].map(() => body.add("OpVariable", pointerTo(uint), "Function", editor.uint(0)));
    const [header, step, merge] = [0, 1, 2].map(() => editor.newId());
    body.add("OpStore", copy, matrix.id);
    body.add("OpBranch", header);

    body.define(header, "OpLabel");
    const [at, held] = [index, worst].map((variable) => body.add("OpLoad", uint, variable));
    const isInside = body.add("OpULessThan", bool, at, body.add(LENGTH_OPS[opcodeIn(words[0])], uint, matrix.type));
    body.add("OpLoopMerge", merge, step, "None");
    body.add("OpBranchConditional", isInside, step, merge);

    body.define(step, "OpLabel");
    const element = body.add("OpLoad", words[2], body.add("OpAccessChain", pointerTo(words[2]), copy, at));
    const bits = body.add("OpBitcast", uint, widened(editor, body, { id: element, type: words[2] }).id);
    const magnitudes = [bits, held].map((each) => body.add("OpBitwiseAnd", uint, each, editor.uint(0x7fffffff)));
    body.add("OpStore", worst, body.add("OpSelect", uint, body.add("OpUGreaterThan", bool, ...magnitudes), bits, held));
    body.add("OpStore", index, body.add("OpIAdd", uint, at, editor.uint(1)));
    body.add("OpBranch", header);

    body.define(merge, "OpLabel");
    return body.add("OpBitcast", editor.type("OpTypeFloat", 32), held);
  }
}
