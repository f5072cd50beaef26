// Every probe of every Vulkan sample is valid. SPIRV_DEBUGINFO_CORPUS names a folder of further shaders to try.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { probeShader } from "../../src/entry/write.js";
import { scratch } from "../support/command.js";
import { everyProbe } from "../support/probing.js";
import { mustRun, SHARED, tool } from "../support/tools.js";

const folders = [SHARED, process.env.SPIRV_DEBUGINFO_CORPUS ?? []].flat();
const files = folders.flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".spv"))
    .map((name) => join(folder, name)),
);
const complaintOf = (bytes: Uint8Array) =>
  tool("spirv-val", ["--target-env", "vulkan1.4", "--scalar-block-layout", "-"], bytes).log;
const valid = files.filter((file) => complaintOf(readFileSync(file)) === "");

test("there are samples to probe", () => expect(valid.length).toBeGreaterThan(20));

const path = scratch();

test("a mesh shader's inputs can be printed, and its outputs are refused", () => {
  const source = `#version 460
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) out vec4 tint[];
void main() {
  float level = float(gl_WorkGroupID.x);
  SetMeshOutputsEXT(3, 1);
  tint[0] = vec4(level);
}
`;
  mustRun("glslang", ["--target-env", "vulkan1.3", "-gVS", path("a.mesh", source), "-o", path("a.spv")]);
  const [module] = decodeSync(readFileSync(path("a.spv"))).modules;
  expect(complaintOf(probeShader(module, { print: ["level"], at: "a.mesh:8" }).bytes)).toBe("");
  expect(() => probeShader(module, { print: ["tint"], at: "a.mesh:8" })).toThrow(/may not read its outputs/);
});

test.each(valid)("%s", (file) => {
  const probes = everyProbe(readFileSync(file));
  expect(probes.length).toBeGreaterThan(1);
  expect(
    probes.map(({ options, bytes }) => [options, complaintOf(bytes)]).filter(([, complaint]) => complaint),
  ).toEqual([]);
});
