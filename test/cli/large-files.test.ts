// @module-tag stress
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { graph, shader } from "../../bench/generators.js";
import { cli, scratch } from "../support/command.js";

const path = scratch();
const layers = graph(10_000);
const functions = shader(1500);
const printed = (...words: string[]) => cli(words).stdout;

test("dump prints every operator, layer and user of a weight", () => {
  const file = path("graph.spv", layers.bytes);
  const rows = [...printed("dump", file).matchAll(/^ +%(\d+) +(?:CONV2D|RESCALE) .*(model\S+)/gm)];
  expect(rows.map(([, id, answer]) => ({ id: Number(id), answer }))).toEqual(layers.questions);

  const [{ graphs, weights }] = JSON.parse(printed("dump", file, "--json")).modules;
  const named = layers.questions.map(({ id, answer }) => ({ name: answer, ids: [id] }));
  expect(graphs[0].layers).toEqual(named);
  expect(weights[0].layers).toEqual(named.map(({ name }) => name));
  expect(weights[0].operations).toEqual(layers.questions.map(({ id }) => id));
  expect(JSON.parse(printed("dump", file, "--format", "names")).graphs[0].operations).toEqual(named);
});

test("dot and Model Explorer's file have every operator in its layer", () => {
  const file = path("drawn.spv", layers.bytes);
  const dot = printed("dump", file, "--format", "dot");
  const clusters = [...dot.matchAll(/label="(model\S+)";\n.*label="\w+ %(\d+)".*\n +}/g)];
  expect(clusters.map(([, answer, id]) => ({ id: Number(id), answer }))).toEqual(layers.questions);

  const { nodes } = JSON.parse(printed("dump", file, "--format", "model-explorer")).graphs[0];
  const operators = nodes.filter(({ namespace }) => namespace !== "");
  expect(operators.map(({ id, namespace }) => ({ id: Number(id), answer: namespace }))).toEqual(layers.questions);
});

test("dump prints every line of a shader", () => {
  const { locations } = JSON.parse(printed("dump", path("shader.spv", functions.bytes), "--json")).modules[0];
  const answers = new Map(locations.map((each) => [each.id, `${each.file}:${each.line} ${each.function}`]));
  expect(functions.questions.map(({ id }) => ({ id, answer: answers.get(id) }))).toEqual(functions.questions);
});

test("a large file answers the same when gzipped, or stripped with a sidecar", () => {
  const [file, stripped, sidecar] = [path("whole.spv", layers.bytes), path("stripped.spv"), path("whole.spvdebug")];
  expect(cli(["strip", file, "-o", stripped, "--sidecar", sidecar]).status).toBe(0);
  const questions = layers.questions.filter((_, at) => at % 1000 === 999);
  const inputs = [
    [file],
    [path("whole.spv.gz", gzipSync(layers.bytes, { level: 0 }))],
    [stripped, "--sidecar", sidecar],
  ];
  for (const input of inputs) {
    const { stdout } = cli(["lookup", ...input, ...questions.map(({ id }) => id)]);
    expect(stdout.match(/model\S+/g)).toEqual(questions.map(({ answer }) => answer));
  }
});
