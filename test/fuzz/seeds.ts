import { assemble } from "../support/builder.js";
import { convolutions, graphModule, inlinedShader, line, NAMED, shaderModule, torchName } from "../support/modules.js";

const torch = JSON.stringify(`${torchName(0, "aten_a", "a.b", [["n.py", 4, "f"]])};x`);

/** One of every kind of shader record, give or take. */
const RECORDS = `
  %fragment = DebugOperation #9 #32 #32
  %bits = DebugExpression %fragment
  %link = DebugTypePointer %dFoo #7 #0
  %const = DebugTypeQualifier %link #0
  %alias = DebugTypedef $"T" %dFoo %src #1 #1 %unit
  %matrix = DebugTypeMatrix %dVec #4 %none
  %enum = DebugTypeEnum $"E" %dFloat %src #1 #1 %unit #32 #0 #1 $"On"
  %base = DebugTypeInheritance %dFoo #0 #192 #0
  %derived = DebugTypeComposite $"D" #0 %src #1 #1 %unit $"" #192 #0 %base
  %parameter = DebugTypeTemplateParameter $"N" %dFloat #4 %src #1 #1
  %template = DebugTypeTemplate %derived %parameter
  %block = DebugLexicalBlock %src #2 #1 %dMain
  %inner = DebugLexicalBlockDiscriminator %src #1 %block
  %local = DebugLocalVariable $"t" %template %src #2 #1 %inner #0 #1
  %outer = DebugInlinedAt #1 %block
  %call = DebugInlinedAt #2 %dHelper %outer
  DebugGlobalVariable $"g" %matrix %src #1 #1 %unit $"" %one #0
  DebugSource $"b.h" $"#line 7\\n#include <main.comp>\\n"
  DebugSourceContinued $"more"
  DebugBuildIdentifier $"id" #0`;
const BODY = `
  %slot = OpVariable %ptr 7
  DebugFunctionDefinition %dMain %main
  DebugScope %inner %call
  ${line(2)}
  DebugDeclare %local %slot %expr #0 #1
  %member = OpAccessChain %ptr %slot #0
  %x = OpLoad %float %member
  DebugValue %foo %x %bits
  OpBranch %next
  %next = OpLabel
  OpLine $"b.h" 7 1
  OpStore %slot %x`;

const OPENCL = `
  %dbg = OpExtInstImport "OpenCL.DebugInfo.100"
  STRINGS
  OpSource 3 200 $"k.cl" "a\\nb"
  OpSourceContinued "c\\n"
  OpName %main "k"
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  CONSTANTS
  OpConstantComposite %uint ${"#1 ".repeat(80)}
  %src = DebugSource $"k.cl"
  %unit = DebugCompilationUnit 1 5 %src 3
  %int = DebugTypeBasic $"int" #32 4
  %f = DebugFunction $"f" %int %src 1 0 %unit $"f" 0 1 %main
  %v = DebugLocalVariable $"v" %int %src 2 0 %f 0
  %op = DebugOperation 9 0 16
  %expr = DebugExpression %op
  %main = OpFunction %void 0 %void
  OpLabel
  DebugScope %f
  OpLine $"k.cl" 2 1
  %x = OpIAdd %uint #1 #1
  DebugValue %v %x %expr
  OpReturn
  OpFunctionEnd`;

export const SEEDS: Uint8Array[] = [
  graphModule(NAMED),
  graphModule(`${NAMED}\nDebugOperation %g $${torch} %abs`, { version: 0x10500 }),
  inlinedShader(),
  shaderModule(BODY, { records: RECORDS, text: "a\nb\nc" }),
  shaderModule(BODY, { records: RECORDS, text: "a\nb", set: "NonSemantic.Shader.DebugInfo.200" }),
  assemble(OPENCL),
  assemble(OPENCL.replace("OpenCL.DebugInfo.100", "DebugInfo").replace("DebugSource", "DebugTypeBasic")),
  convolutions(),
].map(({ bytes }) => bytes);
