// Fresh exports, where the unit suite reads committed ones.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { ownFrame } from "../../src/entry/reports.js";
import { cli, scratch } from "../support/command.js";
import { dumpedSpirv, python, runScenario } from "../support/toolchains.js";
import { spirvDis, spirvVal } from "../support/tools.js";
import { EXPECTED, expectAnswersBothWays, streamedThroughWasm } from "../support/torch-models.js";

const path = scratch();
beforeAll(
  () => python("executorch", "export_executorch.py", path(""), ...Object.keys(EXPECTED), "mobilenet-int8"),
  1_200_000,
);

describe.each(["inline", "segmented"])("%s", (layout) => {
  test.each(Object.keys(EXPECTED))("%s answers both ways", (name) =>
    expectAnswersBothWays(path(`${name}.${layout}.pte`), EXPECTED[name]),
  );

  test("every operator of a quantised MobileNetV2 resolves to torchvision's model", async () => {
    const module = await streamedThroughWasm(path(`mobilenet-int8.${layout}.pte`));
    const locations = module.graphs[0].operations.flatMap(({ id }) => module.lookup(id) ?? []);
    expect(new Set(locations.map((each) => ownFrame(each).file))).toEqual(
      new Set(["venv/site-packages/torchvision/models/mobilenetv2.py"]),
    );
    // The architecture has 17 inverted residual blocks, each with one depthwise convolution.
    expect(locations.filter(({ op }) => op === "DEPTHWISE_CONV2D").map(({ layer }) => layer)).toEqual(
      Array.from({ length: 17 }, (_, at) => `features.${at + 1}.conv.${at === 0 ? 0 : 1}.0`),
    );
    expect(module.find("features.3.conv.1.0").map(({ op }) => op)).toContain("DEPTHWISE_CONV2D");
  });

  test("ExecuTorch's parser takes a stripped file, whose delegate runs to the same output", () => {
    const [original, stripped] = [path(`small.${layout}.pte`), path(`stripped.${layout}.pte`)];
    expect(cli(["strip", original, "-o", stripped]).status).toBe(0);
    const [before, after] = [original, stripped].map((file) =>
      JSON.parse(python("executorch", "read_pte.py", file).text),
    );
    expect(after).toMatchObject([{ method: "forward", backend: "VgfBackend" }]);
    const module = dumpedSpirv(after[0].data, 0);
    expect([spirvVal(module), /Debug/.test(spirvDis(module))]).toEqual(["", false]);
    expect(readFileSync(stripped, "latin1")).not.toContain("models.py");
    expect(runScenario(after[0].data).outputs).toEqual(runScenario(before[0].data).outputs);
  });
});
