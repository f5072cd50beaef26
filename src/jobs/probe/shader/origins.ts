// Where an invocation got a NaN that it did not make.
import { cached } from "../../../core/base/collections.js";
import { literalValue } from "../../../core/code/constants.js";
import type { InstructionTable } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { addAny, addCall, addFunction, addIf, addUnless } from "./functions.js";
import { addTests, isFloat, scalarsOf, type Value, valueOfId, widened } from "./numbers.js";

const [PRIVATE, FUNCTION] = [6, 7];
const READERS = /^(Op(Image|GroupNonUniform|Subgroup|Atomic|RayQuery)|InterpolateAt|UnpackHalf)/;
const MOST_STEPS = 16;

/** The instruction that brought a row's value into the invocation, as it is or inside a struct or an array; -1 if none did. */
function readerOf(editor: Editor, row: number): number {
  const { code } = editor;
  let source = row;
  for (
    let steps = 0;
    steps < MOST_STEPS && [Op.CompositeExtract, Op.CopyLogical].includes(code.opcode(source));
    steps++
  ) {
    source = code.operandRow(source, 3);
    // That is tested where it is read.
    if (isFloat(editor, valueOfId(editor, code.ids[source]))) return -1;
  }
  if (code.opcode(source) !== Op.Load) return READERS.test(code.opName(source)) ? source : -1;
  return [PRIVATE, FUNCTION].includes(code.word(code.typeRow(code.operandRow(source, 3)), 2)) ? -1 : source;
}

export function isNanConstant(code: InstructionTable, id: number, depth = 0): boolean {
  const row = code.rowOf(id);
  if (code.opcode(row) === Op.Constant) return Number.isNaN(literalValue(code, code.typeRow(row), code.words(row, 3)));
  return (
    code.opcode(row) === Op.ConstantComposite &&
    depth < 2 &&
    code.words(row, 3).some((each) => isNanConstant(code, each, depth + 1))
  );
}

/** What each invocation remembers of its NaNs. */
export class Origins {
  private readonly uint: number;
  private readonly bool: number;
  /** Whether it has reported where a NaN came from. The NaNs that follow may all be from that one. */
  private readonly isExplained: number;
  /** The ids of the first and the last instruction that read one; 0 for none. */
  private readonly reads: number[];
  private readonly functions = new Map<number, number>();

  constructor(private readonly editor: Editor) {
    this.uint = editor.type("OpTypeInt", 32, 0);
    this.bool = editor.type("OpTypeBool");
    const variable = (type: number, start: number): number =>
      editor.add("OpVariable", editor.type("OpTypePointer", "Private", type), "Private", start);
    this.isExplained = variable(this.bool, editor.constant(this.bool, false));
    this.reads = [0, 1].map(() => variable(this.uint, editor.uint(0)));
  }

  /** Reading one is no finding, since bits that are never computed with may be an integer's. */
  noteReads(rows: number[]): void {
    const { editor } = this;
    const { code } = editor;
    for (const row of rows) {
      const read = valueOfId(editor, code.ids[row]);
      const reader = isFloat(editor, read) ? readerOf(editor, row) : -1;
      if (reader < 0) continue;
      const place = editor.after({ row });
      const { id, type } = widened(editor, place, read);
      addCall(
        editor,
        place,
        cached(this.functions, type, () => this.functionFor(type)),
        editor.uint(code.ids[reader]),
        id,
      );
    }
  }

  /** Notes that a NaN has been seen, if `isSeen`. Gives whether it is the first. */
  see(body: Cursor, isSeen: number): number {
    const before = body.add("OpLoad", this.bool, this.isExplained);
    body.add("OpStore", this.isExplained, addAny(this.editor, body, [before, isSeen]));
    return addUnless(this.editor, body, isSeen, before);
  }

  loadReads(body: Cursor): Value[] {
    return this.reads.map((variable) => ({ type: this.uint, id: body.add("OpLoad", this.uint, variable) }));
  }

  private functionFor(type: number): number {
    const {
      editor,
      uint,
      reads: [first, last],
    } = this;
    return addFunction(editor, [uint, type], (body, [reader, id]) => {
      const tests = scalarsOf(editor, body, { id, type }).map((scalar) => addTests(editor, body, scalar).isNan);
      addIf(editor, body, addAny(editor, body, tests), () => {
        addIf(editor, body, body.add("OpIEqual", this.bool, body.add("OpLoad", uint, first), editor.uint(0)), () => {
          body.add("OpStore", first, reader);
          // A NaN that it made before says nothing about this one.
          body.add("OpStore", this.isExplained, editor.constant(this.bool, false));
        });
        body.add("OpStore", last, reader);
      });
    });
  }
}
