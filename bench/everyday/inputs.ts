// Inputs like those that people have, made by real compilers from generated sources, and kept in build/.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { seeded } from "../../test/support/random.js";
import { program } from "../compiled-shader.js";

const glsl = (functions: number, seed: number): string[] => program(functions, seed).map(({ text }) => text);

function once(name: string, make: (folder: string) => void): string {
  const [folder, unfinished] = [`build/everyday/${name}`, "build/everyday/unfinished"];
  if (existsSync(folder)) return folder;
  process.stderr.write(`compiling ${name}\n`);
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  make(unfinished);
  renameSync(unfinished, folder);
  return folder;
}

/** 200 permutations of about 150 KB. Nine tenths of each is an included file, of which it compiles a little. */
export const variants = (): string =>
  once("variants", (cwd) => {
    const bodies = Array.from({ length: 50 }, (_, kind) => [
      `#if KIND == ${kind}`,
      ...glsl(4, kind).slice(1),
      "#endif",
    ]);
    writeFileSync(
      `${cwd}/kinds.glsl`,
      `${bodies
        .flat()
        .join("\n")
        .replace(/\b0\.5/g, "BIAS")}\n`,
    );
    writeFileSync(`${cwd}/variant.frag`, '#version 450\n#include "kinds.glsl"\n');
    for (let at = 0; at < 200; at++) {
      const defines = [`-DKIND=${at % 50}`, `-DBIAS=0.${1 + Math.floor(at / 50)}`];
      execFileSync("glslc", ["-g", "-O", ...defines, "variant.frag", "-o", `variant${at}.spv`], { cwd });
    }
  });

/** 500 different shaders of about 13 KB. */
export const small = (): string =>
  once("small", (cwd) => {
    for (let seed = 0; seed < 500; seed++) {
      writeFileSync(`${cwd}/small${seed}.frag`, `${glsl(2, seed).join("\n")}\n`);
      execFileSync("glslang", ["--quiet", "-V", "-gVS", `small${seed}.frag`, "-o", `small${seed}.spv`], { cwd });
    }
  });

/** A VGF of 200 operators and 50 MB, nearly all weights. */
export const model = (): string =>
  `${once("model", (cwd) => {
    const random = seeded(1);
    const [maps, kernel, one] = ["tensor<1x8x8x120xf32>", "tensor<120x3x3x120xf32>", "tensor<1xf32>"];
    const settings =
      "acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>";
    const layers = Array.from({ length: 100 }, (_, at) => {
      const weights = Buffer.from(Float32Array.from({ length: 120 * 9 * 120 }, () => random(1000) / 1e5).buffer);
      return `
        %w${at} = "tosa.const"() {values = dense<"0x${weights.toString("hex")}"> : ${kernel}} : () -> ${kernel}
        %c${at} = tosa.conv2d %x${at}, %w${at}, %zero, %zero, %zero {${settings}}
          : (${maps}, ${kernel}, ${one}, ${one}, ${one}) -> ${maps} loc("net/block_${at}/Conv2D")
        %x${at + 1} = tosa.clamp %c${at} {min_val = 0.0 : f32, max_val = 6.0 : f32} : (${maps}) -> ${maps} loc("net/block_${at}/Relu6")`;
    });
    const input = `func.func @main(%x0: ${maps}) -> ${maps} attributes {tf.entry_function = {inputs = "in", outputs = "out"}} {
      %zero = "tosa.const"() {values = dense<0.0> : ${one}} : () -> ${one}${layers.join("")}
      return %x100 : ${maps}\n}`;
    writeFileSync(`${cwd}/net.mlir`, input);
    execFileSync("model-converter", ["--emit-debug-info", "-i", "net.mlir", "-o", "net.vgf"], { cwd, stdio: "ignore" });
    rmSync(`${cwd}/net.mlir`);
  })}/net.vgf`;
