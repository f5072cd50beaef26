// Synthetic modules, laid out as MLIR and glslang lay theirs out. Each knows its own answers.
import { ModuleBuilder } from "../test/support/builder.js";
import { seeded } from "../test/support/random.js";

/** An id and what it came from: a layer's name, or `file:line function`. */
export interface Question {
  id: number;
  answer: string;
}

export interface Subject {
  bytes: Uint8Array;
  questions: Question[];
}

/** The one in the middle, so that a search from either end gets no gift. */
export function firstQuestion({ questions }: Subject): Question {
  return questions[questions.length >> 1];
}

const range = (length: number): number[] => Array.from({ length }, (_, at) => at);

/** A chain of named CONV2D and RESCALE operators, after `weightBytes` of inline tensor constants. */
export function graph(operators: number, weightBytes = 0, compositeWords = 16_000): Subject {
  const b = new ModuleBuilder();
  for (const capability of [1, 5345, 4174, 4191]) b.op("OpCapability", capability);
  b.op("OpExtension", "SPV_ARM_graph").op("OpExtension", "SPV_ARM_tensors");
  const [tosa, debug] = ["TOSA.001000.1", "NonSemantic.Graph.DebugInfo.1"].map((name) =>
    b.def("OpExtInstImport", 0, name),
  );
  b.op("OpMemoryModel", 0, 3);
  const names = range(operators).map((at) => `model/block_${at >> 4}/Conv2D_${at}`);
  const strings = names.map((name) => b.def("OpString", 0, name));
  const [nothing, uint] = [b.def("OpTypeVoid", 0), b.def("OpTypeInt", 0, 32, 0)];
  const values = range(256).map((value) => b.def("OpConstant", uint, value));
  const tensor = b.def("OpTypeTensorARM", 0, uint, values[4]);
  const random = seeded(1);
  const weights = range(compositeWords).map(() => values[random(256)]);
  for (const start = b.offset; b.offset - start < weightBytes; ) b.def("OpConstantComposite", tensor, weights);
  const kernel = b.def("OpGraphConstantARM", tensor, 0);
  const graphId = b.def("OpGraphARM", b.def("OpTypeGraphARM", 0, 1, tensor, tensor));
  let last = b.def("OpGraphInputARM", tensor, values[0]);
  const questions = names.map((answer, at) => {
    last = b.def("OpExtInst", tensor, tosa, at % 2 ? 65 : 2, values.slice(1, 6), last, kernel, kernel, kernel, kernel);
    return { id: last, answer };
  });
  b.op("OpGraphSetOutputARM", last, values[0]).op("OpGraphEndARM");
  const debugGraph = b.def("OpExtInst", nothing, debug, 1, graphId, strings[0]);
  for (const [at, { id }] of questions.entries()) b.def("OpExtInst", nothing, debug, 2, debugGraph, strings[at], id);
  return { bytes: b.build(), questions };
}

const STATEMENTS = 20;
const ARITHMETIC = ["OpFAdd", "OpFMul", "OpFSub", "OpFDiv"];

/** Functions of irregular statements, with embedded text, scopes, lines and variables. */
export function shader(functions: number, seed = 1): Subject {
  const random = seeded(seed);
  const b = new ModuleBuilder();
  b.op("OpCapability", 1);
  const [debug, glsl] = ["NonSemantic.Shader.DebugInfo.100", "GLSL.std.450"].map((name) =>
    b.def("OpExtInstImport", 0, name),
  );
  b.op("OpMemoryModel", 0, 1);
  const lineCount = functions * (STATEMENTS + 1);
  const text = range(lineCount)
    .map((at) => `  float v${at} = a * b + ${random(1000)}.0;\n`)
    .join("");
  const file = b.def("OpString", 0, "big.frag");
  const pieces = range(Math.ceil(text.length / 262_000)).map((at) =>
    b.def("OpString", 0, text.slice(at * 262_000, (at + 1) * 262_000)),
  );
  const plans = range(functions).map((number) => ({
    number,
    id: b.id(),
    name: b.def("OpString", 0, `f${number}`),
    locals: range(5).map((at) => ({ id: b.id(), name: b.def("OpString", 0, `v${number}_${at}`), record: 0 })),
    record: 0,
  }));
  for (const { number, id, locals } of plans) {
    b.op("OpName", id, `f${number}(`);
    for (const [at, local] of locals.entries()) b.op("OpName", local.id, `v${number}_${at}`);
  }
  const [nothing, uint, float] = [b.def("OpTypeVoid", 0), b.def("OpTypeInt", 0, 32, 0), b.def("OpTypeFloat", 0, 32)];
  const [pointer, functionType] = [b.def("OpTypePointer", 0, 7, float), b.def("OpTypeFunction", 0, nothing)];
  const constants: number[] = [];
  const uintOf = (value: number): number => {
    constants[value] ??= b.def("OpConstant", uint, value);
    return constants[value];
  };
  const record = (number: number, ...operands: number[]): number =>
    b.def("OpExtInst", nothing, debug, number, operands);
  const zero = uintOf(0);
  const source = record(35, file, pieces[0]);
  for (const piece of pieces.slice(1)) record(102, piece);
  const unit = record(1, uintOf(1), uintOf(4), source, uintOf(2));
  const [expression, debugFloat, debugType] = [
    record(31),
    record(2, file, uintOf(32), uintOf(3), zero),
    record(8, zero, nothing),
  ];
  for (const plan of plans) {
    const first = plan.number * (STATEMENTS + 1) + 1;
    plan.record = record(20, plan.name, debugType, source, uintOf(first), zero, unit, plan.name, zero, uintOf(first));
    for (const [at, local] of plan.locals.entries())
      local.record = record(26, local.name, debugFloat, source, uintOf(first + at), zero, plan.record, zero);
    for (const at of range(STATEMENTS + 1)) uintOf(first + at);
  }

  const questions: Question[] = [];
  for (const { number, id, locals, record: scope } of plans) {
    b.op("OpFunction", nothing, id, 0, functionType).def("OpLabel", 0);
    for (const local of locals) b.op("OpVariable", pointer, local.id, 7);
    record(23, scope);
    record(101, scope, id);
    for (const at of range(STATEMENTS)) {
      const line = number * (STATEMENTS + 1) + 2 + at;
      record(103, source, constants[line], constants[line], zero, zero);
      if (at < locals.length) record(28, locals[at].record, locals[at].id, expression);
      let value = b.def("OpLoad", float, locals[random(5)].id);
      for (let terms = random(4); terms > 0; terms--) {
        value = random(4)
          ? b.def(ARITHMETIC[random(4)], float, value, b.def("OpLoad", float, locals[random(5)].id))
          : b.def("OpExtInst", float, glsl, 13, value);
      }
      questions.push({ id: value, answer: `big.frag:${line} f${number}` });
      b.op("OpStore", locals[random(5)].id, value);
      if (random(6) > 0) continue;
      const label = b.id();
      b.op("OpBranch", label).op("OpLabel", label);
      record(23, scope);
    }
    b.op("OpReturn").op("OpFunctionEnd");
  }
  return { bytes: b.build(), questions };
}

/** One block of `size` instructions, each on its own line, and each a value of one variable, under `depth` blocks and calls. */
export function oneBlock(size: number, depth: number, name: string): Uint8Array {
  const b = new ModuleBuilder();
  const debug = b.def("OpExtInstImport", 0, "OpenCL.DebugInfo.100");
  const text = b.def("OpString", 0, name);
  const nothing = b.def("OpTypeVoid", 0);
  const record = (number: number, ...operands: number[]): number =>
    b.def("OpExtInst", nothing, debug, number, operands);
  const [none, source, expression] = [record(0), record(35, text), record(31)];
  let scope = record(20, text, none, source, 1, 1, record(1, 1, 4, source, 2), text, 0, 1, none);
  const variable = record(26, text, none, source, 1, 1, scope, 0);
  let call = record(25, 1, scope);
  for (let level = 1; level < depth; level++)
    [scope, call] = [record(21, source, 1, 1, scope), record(25, 1, scope, call)];
  b.def("OpFunction", nothing, 0, nothing);
  b.def("OpLabel", 0);
  record(23, scope, call);
  for (let at = 0; at < size; at++)
    record(29, variable, b.op("OpLine", text, at + 1, 1).def("OpFAdd", nothing, nothing, nothing), expression);
  return b.op("OpReturn").op("OpFunctionEnd").build();
}
