import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeSync } from "spirv-debuginfo";
import { SHARED, toolPath } from "../test/support/tools.js";
import { compiledShader } from "./compiled-shader.js";
import { graph, type Subject, shader } from "./generators.js";

export const MOBILENET = join(SHARED, "samples/models/mobilenet_v2.named.vgf");

export interface Workload {
  name: string;
  /** Each job is done to each. */
  make(): Subject[];
  /** One of ten times the size, for the two that have one. */
  makeTenfold?(): Subject;
}

export function mobilenet(): Subject {
  const file = readFileSync(MOBILENET);
  const [{ offset, byteLength }] = decodeSync(file).modules;
  const { operations } = JSON.parse(readFileSync(MOBILENET.replace("named.vgf", "names.json"), "utf8")).graphs[0];
  const questions = operations.flatMap(({ name, ids }: { name: string; ids: number[] }) =>
    ids.map((id) => ({ id, answer: name })),
  );
  return { bytes: Uint8Array.from(file.subarray(offset, offset + byteLength)), questions };
}

export const WORKLOADS: Workload[] = [
  { name: "graph", make: () => [graph(100_000)], makeTenfold: () => graph(1_000_000) },
  ...(toolPath("glslang")
    ? [{ name: "shader", make: () => [compiledShader(1400)], makeTenfold: () => compiledShader(14_000) }]
    : []),
  ...(existsSync(MOBILENET) ? [{ name: "MobileNetV2", make: () => [mobilenet()] }] : []),
  { name: "small shaders", make: () => Array.from({ length: 1000 }, (_, seed) => shader(3, seed)) },
];
