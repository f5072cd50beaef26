// Every probe of every Vulkan sample is valid. SPIRV_DEBUGINFO_CORPUS names a folder of further shaders to try.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { everyProbe } from "../support/probing.js";
import { SHARED, tool } from "../support/tools.js";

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

test.each(valid)("%s", (file) => {
  const probes = everyProbe(readFileSync(file));
  expect(probes.length).toBeGreaterThan(1);
  expect(
    probes.map(({ options, bytes }) => [options, complaintOf(bytes)]).filter(([, complaint]) => complaint),
  ).toEqual([]);
});
