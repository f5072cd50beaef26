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

/** The tools whose quirks the reader allows for. */
export const enum Producer {
  Translator = 6,
  Glslang = 8,
  Shaderc = 13,
  Dxc = 14,
  Mlir = 22,
  Naga = 28,
  Slang = 40,
}

/** Naga writes its number in the half of the word that is meant for the version. */
export function producerOf(generatorWord: number): number {
  return generatorWord === Producer.Naga ? Producer.Naga : generatorWord >>> 16;
}

export function producerName(generatorWord: number): string | null {
  const tool = producerOf(generatorWord);
  return tool === 0 ? null : (GENERATORS[tool] ?? `generator ${tool}`);
}
