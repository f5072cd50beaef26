// Tool numbers from Khronos's registry of generators, which the grammars do not hold.
const GENERATORS: Readonly<Record<number, string>> = {
  6: "LLVM/SPIR-V Translator",
  7: "SPIR-V Tools Assembler",
  8: "Glslang",
  13: "Shaderc over Glslang",
  14: "spiregg (DXC)",
  15: "rspirv",
  17: "SPIR-V Tools Linker",
  18: "VKD3D Shader Compiler",
  21: "Clspv",
  22: "MLIR SPIR-V Serializer",
  23: "Tint",
  24: "ANGLE",
  27: "Rust GPU",
  28: "Naga",
  40: "Slang",
  41: "Zig",
  43: "LLVM SPIR-V Backend",
};

export function producerName(generatorWord: number): string | null {
  const tool = generatorWord >>> 16;
  return tool === 0 ? null : (GENERATORS[tool] ?? `generator ${tool}`);
}
