// glslc, glslang and the LLVM translator 19. The right lines are read from the sources.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { SOURCES } from "../support/toolchains.js";
import { mustRun, spirvDis, spirvVal } from "../support/tools.js";

const path = scratch();
const textOf = (file: string) => readFileSync(`${SOURCES}/${file}`, "utf8");
const lineOf = (file: string, text: string) => textOf(file).split(text)[0].split("\n").length;
const json = (...words: (string | number)[]) => cli([...words, "--json"]).json();
const run = (tool: string, ...words: string[]) => mustRun(tool, words, undefined, SOURCES);
const lookup = (file: string, op: string) =>
  json("lookup", file, new RegExp(`^%(\\d+) =.* ${op} `, "m").exec(spirvDis(readFileSync(file), "--raw-id"))[1])[0];

describe.each([
  ["glslc", "-g", "--target-env=vulkan1.3"],
  ["glslc", "-g", "-O", "--target-env=vulkan1.3"],
  ["glslang", "-V", "-gVS", "--target-env", "vulkan1.3"],
])("%s %s %s", (tool, ...flags) => {
  const file = path(`${tool}${flags.length}.spv`);
  beforeAll(() => void run(tool, ...flags, "lamps.comp", "-o", file));

  test.each([
    ["Sqrt", "sqrt("],
    ["Exp", "exp("],
    ["OpCooperativeVectorLoadNV", "coopVecLoadNV("],
  ])("%s answers both ways", (op, text) => {
    const location = lookup(file, op);
    expect(location).toMatchObject({ file: "lamps.comp", line: lineOf("lamps.comp", text) });
    expect(json("find", file, `lamps.comp:${location.line}`)).toContainEqual(location);
  });

  test("says what a cooperative vector reads", () =>
    expect(lookup(file, "OpCooperativeVectorLoadNV").access).toMatchObject({ path: "data.values", binding: 0 }));

  test("gives no line to a built-in", () =>
    expect(cli(["vars", file]).stdout + cli(["find", file, "gl_WorkGroupSize"]).stdout).not.toMatch(
      /gl_WorkGroupSize.*lamps.comp|at lamps.comp/,
    ));

  test("strips to a valid module", () => {
    cli(["strip", file, "-o", `${file}.out`, "--sidecar", `${file}.side`]);
    expect(spirvVal(readFileSync(`${file}.out`))).toBe("");
  });

  test.runIf(tool === "glslang").each([
    ["Lamp", "struct Lamp"],
    ["COUNT", "const uint COUNT"],
    ["dimmed", "float dimmed("],
  ])("has the declaration of %s", (name, text) =>
    expect(json("find", file, name)[0].line).toBe(lineOf("lamps.comp", text)),
  );
});

describe.each(["ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"])("the LLVM translator 19: %s", (set) => {
  const file = path(`${set}.spv`);
  beforeAll(() => {
    run("clang-19", ..."-c -target spir64 -cl-std=CL2.0 -emit-llvm -g -O0 scale.cl -o".split(" "), `${file}.bc`);
    const flags = [`--spirv-debug-info-version=${set}`, "--spirv-ext=+SPV_KHR_non_semantic_info"];
    run("llvm-spirv-19", `${file}.bc`, ...flags, "-o", file);
  });

  test("gives lines", () =>
    expect(lookup(file, "OpFDiv")).toMatchObject({ function: "scale", line: lineOf("scale.cl", "/ gain") }));

  test("tells parameters from locals", () =>
    expect(Object.fromEntries(json("vars", file).map(({ name, kind }) => [name, kind]))).toMatchObject({
      values: "parameter",
      gain: "parameter",
      at: "local",
    }));

  // Version 100 has no operand for one.
  test.runIf(set !== "nonsemantic-shader-100")("quotes the file only while it has its checksum", () => {
    const quotes = (text: string) => {
      path(`${set}/scale.cl`, text);
      return cli(["find", file, "scale.cl:3", "--source-root", path(set)]).stdout.includes(" | ");
    };
    expect([textOf("scale.cl"), `\n${textOf("scale.cl")}`].map(quotes)).toEqual([true, false]);
  });
});
