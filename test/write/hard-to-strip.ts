// Valid modules that strip could break. The conformance suite has spirv-val judge them, before and after.
import { assemble } from "../support/builder.js";

export function smallShader({ extensions = "", imports = "", sources = "", annotations = "", records = "" }) {
  return assemble(`
    OpCapability 1
    OpExtension "SPV_KHR_non_semantic_info"
    ${extensions}
    %dbg = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    ${imports}
    OpMemoryModel 0 1
    OpEntryPoint 5 %main "main"
    OpExecutionMode %main 17 1 1 1
    STRINGS
    ${sources}
    ${annotations}
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    CONSTANTS
    %src = DebugSource $"secret.comp"
    ${records}
    %main = OpFunction %void 0 %fn
    %entry = OpLabel
    OpReturn
    OpFunctionEnd`);
}

const RELAXED = 'OpExtension "SPV_KHR_relaxed_extended_instruction"';

export const HARD_TO_STRIP = {
  "a record with a string decoration": smallShader({ annotations: 'OpDecorateString %src 5635 "secret"' }),
  "a record in a decoration group": smallShader({
    annotations: "OpDecorate %group 0\n%group = OpDecorationGroup\nOpGroupDecorate %group %src %main",
  }),
  "a chain of forward references to a record": smallShader({
    extensions: RELAXED,
    imports: '%own = OpExtInstImport "NonSemantic.Notes"',
    annotations: 'OpDecorateString %first 5635 "secret"',
    records: `
      %first = OpExtInstWithForwardRefsKHR %void %own 1 %second
      %second = OpExtInstWithForwardRefsKHR %void %own 1 %third
      %third = OpExtInst %void %own 2 %src
      %apart = OpExtInst %void %own 3 #7`,
  }),
  "an extension that nothing uses": smallShader({ extensions: RELAXED }),
  "a build identifier": smallShader({
    records: 'DebugBuildIdentifier $"0123abcd" #1\nDebugStoragePath $"symbols/a.spv"',
  }),
  "HLSL with its text": smallShader({
    sources: 'OpSource 5 500 $"secret.hlsl" "secret "\nOpSourceContinued "text"\nOpSource 5 500 $"secret.h"',
  }),
  "bare HLSL": smallShader({ sources: "OpSource 5 500" }),
};
