// diff on what spirv-opt -O makes of an ordinary shader.
import { decodeSync } from "spirv-debuginfo";
import { diff } from "spirv-debuginfo/reports";
import { expect, test } from "vitest";
import { keeping } from "../support/builder.js";
import { scratch } from "../support/command.js";
import { glslang, spirvOpt } from "../support/tools.js";

const SOURCE = `#version 450
  layout(location = 0) in vec4 tint;
  layout(location = 1) in vec4 idle;
  layout(location = 0) out vec4 colour;
  layout(binding = 0) uniform sampler2D map;
  float uncalled(int k) { switch (k) { default: return 1.0; } }
  float shade(vec2 at) { if (at.x < 0.0) return 0.0; return at.x * at.y; }
  void main() {
    float size = 0.25 * tint.w;
    vec3 rgb = texture(map, tint.xy).rgb;
    float glow = sin(rgb.r + rgb.g);
    colour = vec4(0.5 * size, shade(tint.zw), glow, 1.0);
  }`;
const path = scratch();
const before = glslang(path("folded.frag", SOURCE), "-gVS");
const after = spirvOpt(before, "-O", "--compact-ids");
const lost = (bytes: Uint8Array): string[] =>
  diff(decodeSync(before), decodeSync(bytes)).lost.map(({ kind, name }) => `${kind} ${name}`);

test("folding, inlining and dead code lose nothing", () => expect(lost(after)).toEqual([]));

test("without its DebugValues, only a variable whose value is still computed is lost", () => {
  const names = lost(keeping(after, ({ opcode, words }) => !(opcode === 12 && words[4] === 29)));
  expect(names).toContain("variable glow");
  for (const folded of ["size", "rgb"]) expect(names).not.toContain(`variable ${folded}`);
});

test("stripping as well loses lines", () =>
  expect(lost(spirvOpt(after, "--strip-nonsemantic", "--strip-debug"))).toContainEqual(
    expect.stringMatching(/folded.frag:11$/),
  ));

test("the scopes that spirv-opt takes off merges are no loss, though one can be inferred and another not", () => {
  const source = `#version 450
    layout(location = 0) out float sum;
    void main() {
      for (int i = 0; i < 4; i++) sum += 1.0;
      if (sum > 5.0) sum = 0.0;
    }`;
  const bytes = glslang(path("merges.frag", source), "-gVS");
  expect(diff(decodeSync(bytes), decodeSync(spirvOpt(bytes, "--compact-ids"))).lost).toEqual([]);
});

test("a member that folding did away with is not lost, though what read it survives", () => {
  const source = `#version 450
    layout(binding = 0) buffer B { float v[]; } b;
    float f(float x) { return x * x + 1.0; }
    void main() {
      float t[2];
      t[0] = f(b.v[0]);
      t[1] = f(b.v[1]);
      b.v[2] = t[0] - t[1];
      b.v[3] = t[0];
    }`;
  const bytes = glslang(path("folded.comp", source), "-gVS");
  const { lost, uncertain, removed } = diff(decodeSync(bytes), decodeSync(spirvOpt(bytes, "-O")));
  expect(lost.filter(({ kind }) => kind === "member")).toEqual([]);
  expect([...uncertain, ...removed].map(({ name }) => name)).toContain("t[1]");
});
