import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, cli, scratch } from "../support/command.js";
import { filesIn } from "../support/stores.js";
import "../support/toolchains.js";
import { mustRun } from "../support/tools.js";

const path = scratch();
const RULE = readFileSync("examples/cmake/CMakeLists.txt", "utf8");

function build(name: string, shaders: string) {
  path("CMakeLists.txt", RULE.replace(/^add_shipped_shaders\(.*/m, `add_shipped_shaders(shipped src ${shaders})`));
  mustRun("cmake", ["-S", path(""), "-B", path("out"), `-DSPIRV_DEBUGINFO=${CLI}`, `-DSYMBOL_BUILD=${name}`]);
  mustRun("cmake", ["--build", path("out")]);
  return filesIn(path("out/shipped"));
}

test("the CMake rule keeps folders apart, and ships no shader that has been dropped", () => {
  for (const name of ["a", "b"]) path(`src/${name}/heat.comp`, readFileSync("examples/sources/heat.comp"));
  expect(build("one", "a/heat.comp b/heat.comp")).toEqual(["a/heat.comp.spv", "b/heat.comp.spv"]);
  expect(build("two", "b/heat.comp")).toEqual(["b/heat.comp.spv"]);
  const { entries } = cli(["store", "list", path("out/symbols"), "--json"]).json();
  expect(entries.flatMap(({ names, builds }) => (builds.includes("two") ? names : []))).toEqual(["b/heat.comp.spv"]);
});
