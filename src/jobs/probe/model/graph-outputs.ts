// Gives a graph more outputs.

import { SpirvError } from "../../../core/base/errors.js";
import { interfaceOf } from "../../../core/code/entry-points.js";
import { Op } from "../../../core/grammar/op.generated.js";
import { setNamed } from "../../../core/grammar/sets.js";
import type { Graph } from "../../../core/graph/types.js";
import type { Editor } from "../../edit/editor.js";

const TOSA = "TOSA.001000.1";

export interface ExtraOutput {
  /** The operator whose result it is. */
  id: number;
  shape: number[];
  set: number;
  binding: number;
}

/** A value that is set as two outputs reaches only one of them, so the second is a reshape that changes nothing. */
function copyOf(editor: Editor, { id, shape }: ExtraOutput): number {
  const { code } = editor;
  const uint = editor.type("OpTypeInt", 32, 0);
  const rank = editor.constant(editor.type("OpTypeArray", uint, editor.uint(1)), [editor.uint(shape.length)]);
  const sizes = editor.constant(
    editor.type("OpTypeTensorARM", uint, editor.uint(1), rank),
    shape.map((size) => editor.uint(size)),
  );
  const tosa = editor.importSet(TOSA, (name) => setNamed(name) === setNamed(TOSA));
  const row = code.rowOf(id);
  return editor.after({ row }).add("OpExtInst", code.word(row, 1), tosa, "RESHAPE", id, sizes);
}

export function addGraphOutputs(editor: Editor, graph: Graph, outputs: ExtraOutput[]): void {
  const { code } = editor;
  const row = code.rowOf(graph.id);
  const types = outputs.map(({ id }) => code.word(code.rowOf(id), 1));
  const [inputCount, ...oldTypes] = code.words(code.typeRow(row), 2);
  if (oldTypes.length + outputs.length > 65_000)
    throw new SpirvError("cannot-probe", 'a graph cannot have so many outputs: pick some with the option "layers"');
  editor
    .replace({ row })
    .define(graph.id, "OpGraphARM", editor.type("OpTypeGraphARM", inputCount, ...oldTypes, ...types));

  const variables = outputs.map((output, at) => {
    const variable = editor.add(
      "OpVariable",
      editor.type("OpTypePointer", "UniformConstant", types[at]),
      "UniformConstant",
    );
    editor.add("OpDecorate", variable, "DescriptorSet", output.set);
    editor.add("OpDecorate", variable, "Binding", output.binding);
    const value = graph.outputs.some(({ id }) => id === output.id) ? copyOf(editor, output) : output.id;
    editor
      .after({ row: code.rowOf(output.id) })
      .add("OpGraphSetOutputARM", value, editor.uint(oldTypes.length - inputCount + at));
    return variable;
  });
  for (const entry of code.rowsWith(Op.GraphEntryPointARM).filter((each) => code.word(each, 1) === graph.id)) {
    const name = code.stringBytes(entry, 2);
    const listed = interfaceOf(code, entry);
    editor.replace({ row: entry }).add("OpGraphEntryPointARM", graph.id, name, ...listed, ...variables);
  }
}
