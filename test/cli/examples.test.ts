import { expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { tool } from "../support/tools.js";

const path = scratch();
const example = (name: string, ...args: string[]) => tool(process.execPath, [`examples/${name}`, ...args]);

test("the model loader names layers, and loads a file that it cannot decode", () => {
  expect(example("model-loader.js", "examples/tiny-net.vgf").text).toMatch(
    /before its weights\nloaded \d+ bytes\n%45 CONV2D: "tiny\/stem/,
  );
  expect(example("model-loader.js", path("other", "not a model"))).toMatchObject({
    ok: true,
    text: expect.stringMatching(/^loaded 11 bytes\nno debug info/),
  });
});

test("the gate passes spirv-opt, and fails a pass that strips", () => {
  expect(example("pass-gate.js", "examples/ripple.spv", "examples/ripple-optimized.spv")).toMatchObject({
    ok: true,
    text: "the pass kept its debug info\n",
  });
  cli(["strip", "examples/ripple.spv", "-o", path("stripped.spv")]);
  expect(example("pass-gate.js", "examples/ripple.spv", path("stripped.spv"))).toMatchObject({
    ok: false,
    text: expect.stringContaining("lost line waves.glsl:7"),
  });
});

test("the example's timings are the emulation layer's, whose first run is a warm-up", () => {
  const args = ["profile", "examples/tiny-net.vgf", "examples/tiny-net.timings.json"];
  const skipped = cli([...args, "--skip", 1]);
  expect(skipped).toMatchObject({ stderr: "", stdout: expect.stringContaining("mean of 3 runs") });
  expect(cli(args)).toMatchObject({
    stdout: skipped.stdout,
    stderr: expect.stringMatching(/left out.*61 times.*--skip 0/),
  });
  expect(cli([...args, "--skip", 0]).stdout).toContain("mean of 4 runs");
});

test("the resource lister, written on the instruction layer, finds where a binding is used", () =>
  expect(example("unused-resources.js", "examples/ripple.spv").text).toBe(
    'Fragment "main"\n  set 0, binding 0: "pond" at line 11, 13, 14, 15\n',
  ));
