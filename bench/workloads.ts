import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeSync } from "spirv-debuginfo";
import { SHARED } from "../test/support/tools.js";
import { graph, type Question, type Subject, shader } from "./generators.js";

export const MOBILENET = join(SHARED, "samples/models/mobilenet_v2.named.vgf");

export interface Workload {
  name: string;
  /** Each is decoded and asked one question. */
  make(scale: number): Subject[];
}

function mobilenet(): Subject {
  const file = readFileSync(MOBILENET);
  const [{ offset, byteLength }] = decodeSync(file).modules;
  const { operations } = JSON.parse(readFileSync(MOBILENET.replace("named.vgf", "names.json"), "utf8")).graphs[0];
  const questions = operations.flatMap(({ name, ids }: { name: string; ids: number[] }) =>
    ids.map((id) => ({ id, answer: name })),
  );
  return { bytes: Uint8Array.from(file.subarray(offset, offset + byteLength)), questions };
}

export const WORKLOADS: Workload[] = [
  ...(existsSync(MOBILENET)
    ? [{ name: "MobileNetV2", make: (scale: number) => Array.from({ length: scale }, mobilenet) }]
    : []),
  { name: "large graph", make: (scale) => [graph(100_000 * scale)] },
  { name: "inline weights", make: (scale) => [graph(200, 16e6 * scale)] },
  { name: "large shader", make: (scale) => [shader(2000 * scale)] },
  { name: "small shaders", make: (scale) => Array.from({ length: 1000 * scale }, (_, seed) => shader(3, seed)) },
];

/** The one in the middle, so that a search from either end gets no gift. */
export function firstQuestion({ questions }: Subject): Question {
  return questions[questions.length >> 1];
}
