// Rebuilds the binary examples. Needs glslang and SPIRV-Tools. Usage: node scripts/run-ts.js scripts/make-examples.ts
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { annotate } from "../src/write/index.js";
import { assemble } from "../test/support/builder.js";
import { vgf } from "../test/support/containers.js";
import { mustRun, spirvAs, spirvDis, spirvOpt } from "../test/support/tools.js";

const SHAPES: Record<string, number[]> = {
  image: [1, 32, 32, 3],
  maps: [1, 32, 32, 8],
  pooled: [1, 1, 1, 8],
  scores: [1, 1, 1, 10],
  stemWeights: [8, 3, 3, 3],
  blockWeights: [8, 3, 3, 8],
  headWeights: [10, 1, 1, 8],
  one: [1],
  two: [2],
  four: [4],
};

const conv = (type: string, input: string, weights: string, pad = "%pad1"): string =>
  `%${type} %tosa CONV2D ${pad} %ones %ones #3 %false ${input} ${weights} %zero %zero %zero`;
const relu = (input: string): string => `%maps %tosa CLAMP %low %high #1 ${input}`;

/** Id, operator, layer, line of tiny_net.py, and a made-up time in milliseconds. */
const OPERATORS: [number, string, string, number, number][] = [
  [101, conv("maps", "%100", "%w0"), "tiny/stem/Conv2D", 8, 0.21],
  [102, relu("%101"), "tiny/stem/Conv2D", 8, 0.02],
  [103, conv("maps", "%102", "%w1"), "tiny/block_1/Conv2D_a", 11, 0.58],
  [104, relu("%103"), "tiny/block_1/Conv2D_a", 11, 0.02],
  [105, conv("maps", "%104", "%w2"), "tiny/block_1/Conv2D_b", 12, 0.55],
  [106, "%maps %tosa ADD %102 %105", "tiny/block_1/Add", 13, 0.03],
  [107, "%pooled %tosa AVG_POOL2D %kernel %ones %pad0 #3 %106 %zero %zero", "tiny/head/Pool", 15, 0.06],
  [108, conv("scores", "%107", "%w3", "%pad0"), "tiny/head/Logits", 16, 0.01],
];

function tinyNet(): Uint8Array {
  const tensorTypes = Object.entries(SHAPES).map(([name, shape]) => {
    const element = name === "two" || name === "four" ? "%uint" : "%float";
    const rank = shape.length;
    return `%${name}Shape = OpConstantComposite %rank${rank} ${shape.map((size) => `#${size}`).join(" ")}\n%${name} = OpTypeTensorARM ${element} #${rank} %${name}Shape`;
  });
  const { bytes } = assemble(`
    ${[1, 5345, 4174, 4191].map((capability) => `OpCapability ${capability}`).join("\n")}
    OpExtension "SPV_ARM_graph"
    OpExtension "SPV_ARM_tensors"
    %tosa = OpExtInstImport "TOSA.001000.1"
    OpMemoryModel 0 3
    ${["%in", "%out"].map((variable, binding) => `OpDecorate ${variable} 34 0\nOpDecorate ${variable} 33 ${binding}`).join("\n")}
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %bool = OpTypeBool
    %false = OpConstantFalse %bool
    %low = OpConstant %float 0
    %high = OpConstant %float 0x40c00000
    CONSTANTS
    %rank1 = OpTypeArray %uint #1
    %rank4 = OpTypeArray %uint #4
    ${tensorTypes.join("\n")}
    %zero = OpConstantNull %one
    %pad0 = OpConstantNull %four
    %pad1 = OpConstantComposite %four #1 #1 #1 #1
    %ones = OpConstantComposite %two #1 #1
    %kernel = OpConstantComposite %two #32 #32
    ${["stem", "block", "block", "head"].map((type, at) => `%w${at} = OpGraphConstantARM %${type}Weights ${at}`).join("\n")}
    %inPointer = OpTypePointer 0 %image
    %outPointer = OpTypePointer 0 %scores
    %in = OpVariable %inPointer 0
    %out = OpVariable %outPointer 0
    %graphType = OpTypeGraphARM 1 %image %scores
    OpGraphEntryPointARM %99 "main" %in %out
    %99 = OpGraphARM %graphType
    %100 = OpGraphInputARM %image #0
    ${OPERATORS.map(([id, operator]) => `%${id} = OpExtInst ${operator}`).join("\n")}
    OpGraphSetOutputARM %108 #0
    OpGraphEndARM`);
  const operations = OPERATORS.map(([id, , layer, line]) => ({
    name: { fused: [layer, { file: "tiny_net.py", line, column: 9 }] },
    ids: [id],
  }));
  const file = vgf([{ code: bytes }], { names: ["image", "scores"], weights: new Uint8Array(64) });
  return annotate(file, { graphs: [{ id: 99, name: "tiny", operations, tensors: [{ id: 100, name: "image" }] }] });
}

function ripple(): Uint8Array {
  const folder = resolve("examples/sources");
  const compiled = resolve("build/ripple.spv");
  mustRun("glslang", ["--quiet", "-V", "-gVS", "ripple.frag", "-o", compiled], undefined, folder);
  // glslang records its working directory and its output's path.
  return spirvAs(
    spirvDis(readFileSync(compiled), "--raw-id").replaceAll(folder, ".").replaceAll(compiled, "ripple.spv"),
    "1.0",
  );
}

writeFileSync("examples/tiny-net.vgf", tinyNet());
writeFileSync(
  "examples/tiny-net.timings.csv",
  `id,time_ms\n${OPERATORS.map(([id, , , , time]) => `${id},${time}\n`).join("")}`,
);
writeFileSync("examples/ripple.spv", ripple());
writeFileSync("examples/ripple-optimized.spv", spirvOpt(readFileSync("examples/ripple.spv"), "-O"));
