// What real tools write, read by the built command.
import { readFileSync } from "node:fs";
import { decodeSync } from "spirv-debuginfo";
import { diff } from "spirv-debuginfo/reports";
import { extractModules } from "spirv-debuginfo/write";
import { describe, expect, test } from "vitest";
import { keeping } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { glslang, sample, samplePath, spirvAs, spirvDis, spirvOpt, spirvVal } from "../support/tools.js";

const path = scratch();
const lost = (before: Uint8Array, after: Uint8Array) =>
  diff(decodeSync(before).modules[0], decodeSync(after).modules[0]).lost.map(({ kind, name }) => `${kind} ${name}`);

describe("diff", () => {
  const unusedMember = `#version 450
    layout(binding = 0) buffer B { float data[]; };
    struct S { float used; float idle; vec2 pair; };
    float twice(S s) { return 2.0 * s.used; }
    void main() {
      S s;
      s.used = data[0];
      s.pair = vec2(data[1]);
      float dead = data[5];
      if (s.used > 1.0) data[2] = s.used + s.pair.y;
      S t = S(1.0, data[4], vec2(0.0));
      data[3] = twice(t);
    }`;
  const shaders = {
    foo: sample("shaders/foo.spv"),
    particles: sample("shaders/particles-inlined.spv"),
    lit: sample("shaders/lit.spv"),
    hlsl: glslang("fog.hlsl", "-gVS", "-D", "-Od", "-S", "frag", "-e", "main"),
    unusedMember: glslang(path("unused.comp", unusedMember), "-gVS"),
  };

  test.each(Object.entries(shaders))("%s loses nothing to scalar replacement, renumbering or inlining", (_, before) => {
    for (const passes of [
      ["--scalar-replacement"],
      ["--compact-ids"],
      ["--inline-entry-points-exhaustive", "--eliminate-dead-functions", "--scalar-replacement", "--compact-ids"],
    ]) {
      expect(lost(before, spirvOpt(before, ...passes))).toEqual([]);
    }
  });

  test.each([
    ["foo", "foo-scalar"],
    ["particles-inlined", "particles-scalar"],
  ])("%s without one member's DebugValue names that member and exits 1", (before, after) => {
    const { variables } = JSON.parse(readFileSync(samplePath(`shaders/${after}.expected.json`), "utf8"));
    const members = variables.flatMap(({ name, pieces = [] }) => pieces.filter((piece) => piece.path !== name));
    expect(members.length).toBeGreaterThan(1);
    for (const member of members) {
      const damaged = spirvOpt(
        keeping(
          sample(`shaders/${after}.spv`),
          ({ opcode, words }) => !(opcode === 12 && words[4] === 29 && words[6] === member.id),
        ),
        "--compact-ids",
      );
      const result = cli(["diff", samplePath(`shaders/${before}.spv`), path("after.spv", damaged), "--json"]);
      expect([result.status, result.json().lost.map(({ name }) => name)]).toEqual([1, [member.path]]);
      expect(lost(sample(`shaders/${after}.spv`), damaged)).toEqual([`member ${member.path}`]);
    }
  });

  test("an optimised shader that lacks one variable's values has lost it", () => {
    const optimized = sample("shaders/lit-optimized.spv");
    const fade = decodeSync(optimized).modules[0].variables.find(({ name }) => name === "fade")?.id;
    expect(lost(shaders.lit, optimized)).toEqual([]);
    expect(
      lost(
        shaders.lit,
        keeping(optimized, ({ opcode, words }) => !(opcode === 12 && words[4] === 29 && words[5] === fade)),
      ),
    ).toEqual(["variable fade"]);
  });
});

describe("symbolize reads spirv-val", () => {
  function complaint(bytes: Uint8Array, from: RegExp, to: string, version: string) {
    const broken = spirvAs(spirvDis(bytes, "--raw-id").replace(from, to), version);
    expect(spirvVal(broken)).not.toBe("");
    return cli(["symbolize", path("broken.spv", broken)], spirvVal(broken)).stdout;
  }

  test("on an instruction with an id", () =>
    expect(complaint(sample("shaders/lit-opline.spv"), /OpFDiv/, "OpSDiv", "1.0")).toMatch(
      /main at tonemap.glsl:200\n.*vec3 mapped = total/,
    ));

  test("on a store, which has none", () =>
    expect(
      complaint(sample("shaders/foo.spv"), /OpStore (%\d+) %\d+\nOpReturn/, "OpStore $1 $1\nOpReturn", "1.3"),
    ).toMatch(/OpStore @0x\w+: main at foo.hlsl:9:3/));

  test("on a graph", () => {
    const [module] = extractModules(sample("models/mobilenet_v2.named.vgf"));
    expect(complaint(module, /(%18812 = OpExtInst %\d+ %\d+ RESCALE) %\d+/, "$1 %18814", "1.5")).toContain(
      "%18812: layer mobilenet/block_0/Conv2D_0",
    );
  });

  test.each(["shaders/lit-opline.spv", "shaders/lit.spv"])(
    "and friendly names in %s mean what their numbers do",
    (name) => {
      const mentioned = (...flags: string[]) =>
        cli(
          ["symbolize", samplePath(name), "--json"],
          spirvDis(sample(name), ...flags)
            .match(/^%\w+(?= = Op(Variable|Function))/gm)
            ?.join("\n"),
        )
          .stdout.trim()
          .split("\n")
          .map((line) => JSON.parse(line).locations[0].id);
      expect(mentioned()).toEqual(mentioned("--raw-id"));
    },
  );
});

test.each([[["-x"]], [["--vn", "shader"]]])("glslang %j is read as the binary is", (flags) => {
  const [binary, text] = [[], flags].map((more) => cli(["dump", "-", "--json"], glslang("lit.frag", "-g", ...more)));
  expect([text.status, text.stdout]).toEqual([0, binary.stdout]);
});

test("the examples are valid", () => {
  for (const name of ["tiny-net.vgf", "ripple.spv"])
    expect(extractModules(readFileSync(`examples/${name}`)).map(spirvVal)).toEqual([""]);
});
