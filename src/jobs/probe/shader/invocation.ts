// Which thread, pixel or vertex is running: three numbers, which each entry point keeps in a private variable.

import { SpirvError } from "../../../core/base/errors.js";
import { Decorated } from "../../../core/code/decorations.js";
import { interfaceOf } from "../../../core/code/entry-points.js";
import type { InstructionTable } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { scalarsOf, scalarTypeOf, type Value } from "./numbers.js";

const INPUT = 1;

interface BuiltIn {
  number: number;
  /** What it is declared as, where the module has none. */
  scalar: "OpTypeInt" | "OpTypeFloat";
  count: number;
  used: number;
}

const integers = (number: number, count = 1): BuiltIn => ({ number, scalar: "OpTypeInt", count, used: count });
const [PRIMITIVE_ID, INVOCATION_ID, VERTEX_INDEX, INSTANCE_INDEX] = [7, 8, 42, 43].map((number) => integers(number));
const [GLOBAL_INVOCATION_ID, LAUNCH_ID] = [28, 5319].map((number) => integers(number, 3));
const FRAG_COORD: BuiltIn = { number: 15, scalar: "OpTypeFloat", count: 4, used: 2 };

const enum Stage {
  Vertex,
  TessellationControl,
  TessellationEvaluation,
  Geometry,
  Fragment,
  FirstOfRays = 5313,
  LastOfRays = 5318,
}

/** The features without which a module's stages may not write to memory. */
export function storeFeaturesOf(code: InstructionTable): string[] {
  const stages = code.rowsWith(Op.EntryPoint).map((row) => code.word(row, 1));
  return [
    ...(stages.includes(Stage.Fragment) ? ["fragmentStoresAndAtomics"] : []),
    ...(stages.some((stage) => stage < Stage.Fragment) ? ["vertexPipelineStoresAndAtomics"] : []),
  ];
}

function builtInsOf(stage: number): BuiltIn[] {
  if (stage === Stage.Vertex) return [VERTEX_INDEX, INSTANCE_INDEX];
  if (stage === Stage.TessellationEvaluation) return [PRIMITIVE_ID];
  if (stage === Stage.TessellationControl || stage === Stage.Geometry) return [PRIMITIVE_ID, INVOCATION_ID];
  if (stage === Stage.Fragment) return [FRAG_COORD];
  return [stage >= Stage.FirstOfRays && stage <= Stage.LastOfRays ? LAUNCH_ID : GLOBAL_INVOCATION_ID];
}

export class Invocation {
  private readonly uint: number;
  private readonly type: number;
  private readonly variable: number;

  /** `wanted` is the one invocation to probe, if there is one. */
  constructor(
    private readonly editor: Editor,
    private readonly wanted?: readonly number[],
  ) {
    const { code } = editor;
    this.uint = editor.type("OpTypeInt", 32, 0);
    this.type = editor.type("OpTypeVector", this.uint, 3);
    this.variable = editor.add("OpVariable", editor.type("OpTypePointer", "Private", this.type), "Private");
    const entries = new Map(code.rowsWith(Op.EntryPoint).map((row) => [code.operandRow(row, 2), row]));
    for (const [start, entry] of entries) {
      const inputsOf = (row: number): string =>
        builtInsOf(code.word(row, 1))
          .map((each) => [each.number, this.listedBy(row, each)])
          .join();
      if (
        code
          .rowsWith(Op.EntryPoint)
          .some((row) => code.operandRow(row, 2) === start && inputsOf(row) !== inputsOf(entry))
      )
        throw new SpirvError(
          "cannot-probe",
          "entry points with different built-ins share one function: give each its own",
          editor.module.offset + code.offsetOf(entry),
        );
      const place = editor.after({ row: start });
      const numbers = builtInsOf(code.word(entry, 1)).flatMap((builtIn) => this.read(place, entry, builtIn));
      if (entries.size === 1 && wanted?.slice(numbers.length).some(Boolean))
        throw new SpirvError(
          "cannot-probe",
          `this stage's invocations have ${numbers.length === 1 ? "one number" : "two numbers"}, so none is ${wanted}`,
        );
      const three = [0, 1, 2].map((axis) => numbers[axis] ?? editor.uint(0));
      place.add("OpStore", this.variable, place.add("OpCompositeConstruct", this.type, ...three));
    }
  }

  load(place: Cursor): Value {
    return { type: this.type, id: place.add("OpLoad", this.type, this.variable) };
  }

  /** Undefined where every invocation is. */
  isWanted(place: Cursor): number | undefined {
    const { editor, wanted } = this;
    if (!wanted) return undefined;
    const bool = editor.type("OpTypeBool");
    const constant = editor.constant(
      this.type,
      [0, 1, 2].map((axis) => editor.uint(wanted[axis] ?? 0)),
    );
    return place.add(
      "OpAll",
      bool,
      place.add("OpIEqual", editor.type("OpTypeVector", bool, 3), this.load(place).id, constant),
    );
  }

  private read(place: Cursor, entry: number, builtIn: BuiltIn): number[] {
    const { editor, uint } = this;
    const variable = this.listedBy(entry, builtIn) ?? this.declare(builtIn);
    const type = editor.definitionOf(editor.definitionOf(variable)[1])[3];
    const scalars = scalarsOf(editor, place, { type, id: place.add("OpLoad", type, variable) }).slice(0, builtIn.used);
    const { kind, width } = scalarTypeOf(editor, type) ?? {};
    const conversion = kind === "float" ? "OpConvertFToU" : width === 32 ? "OpBitcast" : "OpUConvert";
    return scalars.map(({ id, type }) => (type === uint ? id : place.add(conversion, uint, id)));
  }

  /** An entry point may have each built-in only once. */
  private listedBy(entry: number, { number }: BuiltIn): number | undefined {
    const { code } = this.editor.module.resolver;
    return interfaceOf(code, entry).find(
      (id) => code.decorations.value(id, Decorated.BuiltIn) === number && code.word(code.rowOf(id), 3) === INPUT,
    );
  }

  private declare({ number, scalar, count }: BuiltIn): number {
    const { editor } = this;
    const component = scalar === "OpTypeInt" ? this.uint : editor.type(scalar, 32);
    const type = count === 1 ? component : editor.type("OpTypeVector", component, count);
    const variable = editor.add("OpVariable", editor.type("OpTypePointer", "Input", type), "Input");
    editor.add("OpDecorate", variable, "BuiltIn", number);
    return variable;
  }
}
