// Small modules that tests start from. With their defaults they pass spirv-val, which the conformance suite confirms.
import { assemble } from "./builder.js";

/**
 * Graph %graph: %in → %abs → %fft → (%real, %imag) → %add (with constant %weights) → %ceil → output.
 * Graph %other: %in2 → %floor → output.
 */
export function graphModule(
  records = "",
  { set = "NonSemantic.Graph.DebugInfo.1", version = 0x10600, types = "" } = {},
) {
  const text = `
    OpCapability 1
    OpCapability 5345
    OpCapability 4174
    OpCapability 4191
    OpExtension "SPV_ARM_graph"
    OpExtension "SPV_ARM_tensors"
    ${records ? `%dbg = OpExtInstImport "${set}"` : ""}
    %tosa = OpExtInstImport "TOSA.001000.1"
    OpMemoryModel 0 3
    STRINGS
    OpDecorate %inVar 34 0
    OpDecorate %inVar 33 0
    OpDecorate %outVar 34 0
    OpDecorate %outVar 33 1
    ${records ? "%void = OpTypeVoid" : ""}
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %bool = OpTypeBool
    %false = OpConstantFalse %bool
    CONSTANTS
    %rank3 = OpTypeArray %uint #3
    %shape = OpConstantComposite %rank3 #1 #8 #8
    %tensor = OpTypeTensorARM %float #3 %shape
    %pair = OpTypeStruct %tensor %tensor
    %pointer = OpTypePointer 0 %tensor
    %inVar = OpVariable %pointer 0
    %outVar = OpVariable %pointer 0
    %weights = OpGraphConstantARM %tensor 7
    %unused = OpGraphConstantARM %tensor 8
    %graphType = OpTypeGraphARM 1 %tensor %tensor
    ${types}
    OpGraphEntryPointARM %graph "main" %inVar %outVar
    OpGraphEntryPointARM %other "second" %inVar %outVar
    %graph = OpGraphARM %graphType
    %in = OpGraphInputARM %tensor #0
    %abs = OpExtInst %tensor %tosa ABS %in
    %fft = OpExtInst %pair %tosa FFT2D %false %false %abs %abs
    %real = OpCompositeExtract %tensor %fft 0
    %imag = OpCompositeExtract %tensor %fft 1
    %add = OpExtInst %tensor %tosa ADD %imag %weights
    %ceil = OpExtInst %tensor %tosa CEIL %add
    OpGraphSetOutputARM %ceil #0
    OpGraphEndARM
    %other = OpGraphARM %graphType
    %in2 = OpGraphInputARM %tensor #0
    %floor = OpExtInst %tensor %tosa FLOOR %in2
    OpGraphSetOutputARM %floor #0
    OpGraphEndARM
    ${records}`;
  return assemble(text, { version });
}

export const NAMED = `
  DebugTensor %in $"signal"
  DebugTensor %fft $"imaginary" #1
  DebugTensor %weights $"net/bias"
  %g = DebugGraph %graph $"net"
  DebugOperation %g $"net/front/Abs" %abs
  DebugOperation %g $"net/front/Fft;audio.py:12:34" %fft
  DebugOperation %g $"net/back/Add" %add %ceil`;

/** An ExecuTorch debug name, with its stack outermost first. */
export function torchName(
  event: number,
  node: string,
  path: string | null,
  stack: [string, number, string][] = [],
): string {
  const lines = stack.flatMap(([file, line, name]) => [
    `  File "${file}", line ${line}, in ${name}`,
    "    x = f(x); y = {",
  ]);
  return JSON.stringify({
    event_id: event,
    aten_info: { node_name: node, operator_name: "aten.abs.default" },
    torch_info: {
      stack_trace: lines.length > 0 ? lines : ["No stack trace available"],
      nn_module_stack:
        path === null
          ? "No module stack trace available"
          : { L__self__: ["", "Net"], inner: [path, "torch.nn.Conv2d"] },
    },
  });
}

export const SHADER_TEXT = Array.from({ length: 30 }, (_, at) => `text of line ${at + 1};`).join("\n");

/**
 * A compute shader whose `main` (%dMain, in main.comp) has one block, holding `body`. It also describes `helper`
 * (%dHelper, in lib/util.glsl), `struct Foo { float a; vec3 v; float w[2]; }` (%dFoo) and a local `foo` (%foo).
 */
export function shaderModule(
  body: string,
  { records = "", set = "NonSemantic.Shader.DebugInfo.100", text = SHADER_TEXT, head = "" } = {},
) {
  return assemble(`
    OpCapability 1
    ${(records + body).includes("ForwardRefs") ? 'OpExtension "SPV_KHR_relaxed_extended_instruction"' : ""}
    %dbg = OpExtInstImport "${set}"
    ${head}
    OpMemoryModel 0 1
    OpEntryPoint 5 %main "main"
    OpExecutionMode %main 17 1 1 1
    STRINGS
    OpName %main "main"
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %ptr = OpTypePointer 7 %float
    %one = OpConstant %float 0x3f800000
    CONSTANTS
    %none = DebugInfoNone
    %expr = DebugExpression
    %src = DebugSource $"main.comp" $${JSON.stringify(text)}
    %lib = DebugSource $"lib/util.glsl"
    %unit = DebugCompilationUnit #100 #4 %src #2
    %dFn = DebugTypeFunction #0 %void
    %dMain = DebugFunction $"main" %dFn %src #1 #1 %unit $"main" #0 #1
    %dHelper = DebugFunction $"helper" %dFn %lib #1 #1 %unit $"helper" #0 #1
    %dFloat = DebugTypeBasic $"float" #32 #3 #0
    %dVec = DebugTypeVector %dFloat #3
    %dArray = DebugTypeArray %dFloat #2
    %mA = DebugTypeMember $"a" %dFloat %src #1 #1 #0 #32 #0
    %mV = DebugTypeMember $"v" %dVec %src #1 #1 #32 #96 #0
    %mW = DebugTypeMember $"w" %dArray %src #1 #1 #128 #64 #0
    %dFoo = DebugTypeComposite $"Foo" #1 %src #1 #1 %unit $"Foo" #192 #0 %mA %mV %mW
    %foo = DebugLocalVariable $"foo" %dFoo %src #1 #1 %dMain #0
    ${records}
    %main = OpFunction %void 0 %fn
    %entry = OpLabel
    ${body}
    OpReturn
    OpFunctionEnd`);
}

export const line = (number: number, source = "%src") => `DebugLine ${source} #${number} #${number} #3 #9`;

/** `helper` inlined into `main`, with a member of `foo` held by a value. */
export function inlinedShader() {
  const body = `
    DebugScope %dMain
    ${line(5)}
    %sum = OpFAdd %float %one %one
    DebugValue %foo %sum %expr #0
    DebugScope %dHelper %call
    ${line(42, "%lib")}
    %product = OpFMul %float %sum %sum
    DebugScope %dMain
    ${line(8)}
    %last = OpFNegate %float %product`;
  return shaderModule(body, { records: "%call = DebugInlinedAt #7 %dMain" });
}

/**
 * A graph of `operators`, with input %x of type %in. In all three texts, `int8[1,2]` is a tensor type, and `int8[?]` one
 * of that rank and no shape. The scalar types are %bool, %int8, %int16, %uint (32 bits), %int64, %half and %float.
 */
export function operatorsModule(operators: string, { constants = "", records = "", input = "float[1,8,8,4]" } = {}) {
  const types = new Map<string, string>();
  const withTypes = (text: string) =>
    text.replace(/(\w+)\[([\d,?]+)\]/g, (_, element, list) => {
      const sizes = list.split(",");
      const name = `%${element}_${sizes.join("x")}`;
      const shape = `${name}_rank = OpTypeArray %uint #${sizes.length}
        ${name}_shape = OpConstantComposite ${name}_rank ${sizes.map((size) => `#${size}`).join(" ")}`;
      const isDynamic = list.includes("?");
      types.set(
        name,
        `${isDynamic ? "" : shape}\n${name} = OpTypeTensorARM %${element} #${sizes.length} ${isDynamic ? "" : `${name}_shape`}`,
      );
      return name;
    });
  const [body, declarations, inputType] = [operators, constants, input].map(withTypes);
  return assemble(`
    %dbg = OpExtInstImport "NonSemantic.Graph.DebugInfo.1"
    %tosa = OpExtInstImport "TOSA.001000.1"
    %vendor = OpExtInstImport "Vendor.Operators"
    STRINGS
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int8 = OpTypeInt 8 0
    %int16 = OpTypeInt 16 0
    %uint = OpTypeInt 32 0
    %int64 = OpTypeInt 64 0
    %half = OpTypeFloat 16
    %float = OpTypeFloat 32
    %true = OpConstantTrue %bool
    %false = OpConstantFalse %bool
    CONSTANTS
    ${[...types.values()].join("\n")}
    ${declarations}
    %graphType = OpTypeGraphARM 1 ${inputType}
    OpGraphEntryPointARM %graph "main"
    %graph = OpGraphARM %graphType
    %x = OpGraphInputARM ${inputType} #0
    ${body.replace(/= (%\S+) ([A-Z][A-Z_0-9]+) /g, "= OpExtInst $1 %tosa $2 ")}
    OpGraphEndARM
    %g = DebugGraph %graph $"net"
    ${records}`);
}

/** Two convolutions that share kernel 0 and an inline bias, a clamp, and a third with kernel 1. */
export const convolutions = () =>
  operatorsModule(
    `%first = float[1,8,8,4] CONV2D %pad %ones %ones #3 %false %x %shared %bias %zero %zero
     %clamp = float[1,8,8,4] CLAMP %low %high #1 %first
     %second = float[1,8,8,4] CONV2D %pad %ones %ones #3 %false %clamp %shared %bias %zero %zero
     %third = float[1,4,4,8] CONV2D %none %twos %ones #3 %false %second %own %zero %zero %zero`,
    {
      constants: `
        %shared = OpGraphConstantARM float[4,3,3,4] 0
        %own = OpGraphConstantARM float[8,2,2,4] 1
        %low = OpConstantNull %float
        %high = OpConstant %float 0x40c00000
        %bias = OpConstantComposite float[4] %low %low %high %high
        %zero = OpConstantNull float[1]
        %pad = OpConstantComposite uint[4] #1 #1 #1 #1
        %none = OpConstantNull uint[4]
        %ones = OpConstantCompositeReplicateEXT uint[2] #1
        %twos = OpConstantComposite uint[2] #2 #2`,
      records: `
        DebugTensor %shared $"net/kernel"
        DebugOperation %g $"net/a/first;net.py:3:1" %first %clamp
        DebugOperation %g $"net/a/second" %second
        DebugOperation %g $"net/b/third" %third`,
    },
  );
