import { assemble } from "./builder.js";

/** Its store is on line 20, and its declarations from line 1. Ids are the same in all, but `%sum` adds what `value` says. */
export function loggedShader(file: string, { value = "%one", binding = 1, model = 5, shared = 4 } = {}) {
  return assemble(`
    OpCapability 1
    OpMemoryModel 0 1
    OpEntryPoint ${model} %main "main"
    STRINGS
    OpSource 2 450 $"${file}"
    OpName %out "out"
    OpDecorate %out 34 0
    OpDecorate %out 33 ${binding}
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %one = OpConstant %float 0x3f800000
    %two = OpConstant %float 0x40000000
    %count = OpConstant %uint ${shared}
    %array = OpTypeArray %float %count
    %pointer = OpTypePointer 12 %float
    %sharedPointer = OpTypePointer 4 %array
    OpLine $"${file}" 1 0
    %out = OpVariable %pointer 12
    OpLine $"${file}" 2 0
    %tile = OpVariable %sharedPointer 4
    %main = OpFunction %void 0 %fn
    %entry = OpLabel
    OpLine $"${file}" 10 0
    %sum = OpFAdd %float %one ${value}
    OpLine $"${file}" 20 0
    OpStore %out %sum 2 4
    OpReturn
    OpFunctionEnd`);
}

export const gpu = (handle: string, instruction: string, resource = "") =>
  `Validation Error: [ VUID-x ]\nvkCmdDraw(): ${resource} access out of bounds.\nShader Module ${handle}\nSPIR-V Instruction: ${instruction}\n\n`;
export const core = (text: string, object = "") =>
  `Validation Error: [ VUID-x ]\nvkCreateComputePipelines(): ${text}\nObjects: 1\n    [0] VkShaderModule ${object}\n\n`;
