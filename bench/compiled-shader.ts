// A large shader from a real compiler: generated GLSL, built by glslang.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { seeded } from "../test/support/random.js";
import type { Subject } from "./generators.js";
import { OrdinaryModule } from "./ordinary-decoder.js";

const OP_FMUL = 133;

/** Lines of GLSL, with the function that each is in. */
export function program(functions: number, seed = 7): { text: string; owner: string }[] {
  const random = seeded(seed);
  const lines: { text: string; owner: string }[] = [];
  const add = (owner: string, ...texts: string[]): number => lines.push(...texts.map((text) => ({ text, owner })));
  add("", "#version 450", "layout(location = 0) in vec4 colour;", "layout(location = 0) out vec4 result;");
  add("", "layout(binding = 0) uniform Scene { vec4 lights[16]; float gain; } scene;");
  for (let number = 0; number < functions; number++) {
    const name = `shade${number}`;
    const pick = (): string => ["base", "tint", "glow"][random(3)];
    add(name, `vec4 ${name}(vec4 base, float weight) {`, "  vec4 tint = base * weight;", "  vec4 glow = vec4(0.5);");
    for (let statement = 0; statement < 14; statement++) {
      const [a, b, c, factor] = [pick(), pick(), pick(), `${1 + random(40)}.5`];
      const forms = [
        `  ${a} = ${b} * ${c} + ${factor};`,
        `  ${a} = normalize(${b}) * scene.lights[${random(16)}];`,
        `  if (${a}.x > ${factor}) ${b}.y = ${c}.z * scene.gain;`,
        `  ${a} += mix(${b}, ${c}, weight);`,
        `  for (int i = 0; i < ${2 + random(6)}; i++) ${a} *= scene.lights[i];`,
      ];
      add(name, forms[random(9) % forms.length]);
    }
    add(name, "  return tint + glow;", "}");
  }
  add("main", "void main() {", "  vec4 sum = colour;");
  for (let number = 0; number < functions; number++) add("main", `  sum = shade${number}(sum, 0.5);`);
  add("main", "  result = sum;", "}");
  return lines;
}

/** The questions are the multiplications. The baseline decoder says where each is, and the text must agree. */
export function compiledShader(functions: number): Subject {
  const lines = program(functions);
  const source = lines.map(({ text }) => `${text}\n`).join("");
  const name = `shader-${createHash("sha256").update(source).digest("hex").slice(0, 12)}.spv`;
  if (!existsSync(`build/${name}`)) {
    writeFileSync("build/big.frag", source);
    execFileSync("glslang", ["-V", "-gVS", "big.frag", "-o", name], { cwd: "build" });
  }
  const bytes = new Uint8Array(readFileSync(`build/${name}`));
  const baseline = new OrdinaryModule(bytes);
  const questions = baseline.instructions
    .filter(({ opcode }) => opcode === OP_FMUL)
    .map(({ id }) => {
      const line = baseline.locate(id).line ?? 0;
      if (!lines[line - 1].text.includes("*")) throw new Error(`line ${line} has no multiplication`);
      return { id, answer: `big.frag:${line} ${lines[line - 1].owner}` };
    });
  return { bytes, questions };
}
