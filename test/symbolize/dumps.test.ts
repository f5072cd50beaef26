// What drivers and other compilers print: their own value numbers, byte offsets, and hashes.
import { blake3 } from "@noble/hashes/blake3.js";
import { describe, expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { loggedShader } from "../support/logged-shaders.js";
import { placesIn } from "../support/logs.js";
import { sha256 } from "../support/stores.js";

const path = scratch();
const [sky, sea] = ["sky.frag", "sea.frag"].map((name) => loggedShader(name));
const [file] = [path("shaders/sky.spv", sky.bytes), path("shaders/sea.spv", sea.bytes)];
const { sum } = sky.ids;
const places = (log: string, shaders = file) => placesIn(cli(["symbolize", shaders, "--json"], log).stdout);

function nirHeading(bytes: Uint8Array) {
  const words = Array.from(new Uint32Array(blake3(bytes).buffer), (word) => `0x${word.toString(16).padStart(8, "0")}`);
  return `shader: MESA_SHADER_FRAGMENT\nsource_blake3: {${words.join(", ")}}\n\nimpl main {\n`;
}

describe("another compiler's %N is no id", () => {
  test.each([
    ["NIR", "32    %N = fadd %1, %N.x"],
    ["NIR", "con 32x4 %N.name = (float32)tex %3 (coord), 0 (texture)"],
    ["NIR", "@store_ssbo (%N, %27, %26) (wrmask=x)"],
    ["NIR", "if %N {"],
    ["ACO", "Unsupported opcode:  v2b: %N:v[2][0:16] = v_cvt_f16_u16 %15:v[3]"],
    ["ACO", " v1: %3 = v_add_f32 %1, %2\n exp (kill)%N, v1: undef en:r*** mrt0"],
    ["ACO", "buffer_store_dword %N, v1: undef, 0, %4"],
    ["Intel's back end", "add(8) %N:F, %3:F, 1f"],
    ["LLVM IR", "  %N = fadd float %3, 1.0"],
    ["LLVM IR", "  store <4 x float> %N, ptr addrspace(1) %3, align 16"],
    ["LLVM IR", "  ret float %N"],
    ["LLVM IR", "  br label %N"],
    ["LLVM IR", "7:     ; preds = %N, %2"],
    ["LLVM IR", "define void @main(i32 noundef %N) {"],
    ["MLIR", '%N = "tosa.add"(%0, %1) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>'],
    ["MLIR", "%3 = tensor.extract %N[%arg1] : tensor<4xf32>"],
    ["MLIR", "return %N : tensor<4xf32>"],
    ["MLIR", 'spirv.Store "Function" %N, %3 : f32'],
    ["MLIR", "scf.if %N {"],
  ])("%s: %s", (_, line) => expect(places(`${line.replaceAll("%N", `%${sum}`)}\n`)).toEqual([]));

  test.each(["cannot fold %N", "error in sky.spv: %N", "expected a float, got %N", "value of %N = 3"])(
    "but it is one in %j, also after a listing",
    (line) => {
      const text = `${line.replace("%N", `%${sum}`)}\n`;
      expect(places(`${text}32 %4 = iadd %1, %2\n\n${text}`)).toEqual(["sky.frag:10", "sky.frag:10"]);
    },
  );
});

test("NIR's offsets are of the module whose hash heads the dump, and of no other", () => {
  const body = `    // 0x${sky.offsets.sum.toString(16)}\n    32 %${sum} = fadd %1, %1\n}\n`;
  const log = [sea, loggedShader("sun.frag"), sky].map(({ bytes }) => nirHeading(bytes) + body).join("\n");
  expect(places(log, path("shaders"))).toEqual(["sea.frag:10", "sky.frag:10"]);
  expect(places(log)).toEqual(["sky.frag:10"]);
  expect(places(body)).toEqual([]);
  expect(places(`${nirHeading(sky.bytes)}}\n\nimpl main {\n${body}`)).toEqual([]);
  expect(places(`${nirHeading(sky.bytes)}}\nshader: MESA_SHADER_COMPUTE\nsource_blake3: {0x0}\n${body}`)).toEqual([]);
});

test("Metal's _N is an id in its compiler's messages alone", () => {
  const shown = `    float _900 = _${sum} + 1.0;\n                 ^\n`;
  expect(places(`program_source:3:9: error: use of undeclared identifier '_${sum}'\n${shown}`)).toEqual([
    "sky.frag:10",
  ]);
  expect(places(`program_source:3:9: error: invalid operands\n${shown}frame _${sum}\n`)).toEqual(["sky.frag:10"]);
  expect(places(shown)).toEqual([]);
});

test("a hash on its own names its shader", () => {
  for (const log of [nirHeading(sea.bytes), `GPU hang in shader ${sha256(sea.bytes).slice(0, 16)}\n`])
    for (const shaders of [path("shaders"), path("shaders/sea.spv")])
      expect(cli(["symbolize", shaders], log).stdout).toMatch(/↳ this is .*sea.spv, compiled from sea.frag\n/);
  expect(cli(["symbolize", file], nirHeading(sea.bytes)).stdout).toBe(nirHeading(sea.bytes));
});
