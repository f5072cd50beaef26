// The rules of docs/architecture.md, read from the source's imports.
import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const LAYERS = [
  "core/base core/grammar",
  "core/io",
  "core/scan",
  "core/containers",
  "core/code",
  "core/sources",
  "core/graph core/shader",
  "core/driver core/lookup",
  "symbols/sidecar symbols/store",
  "model/find model/check",
  "model model/decode",
  "jobs/text jobs/edit",
  "jobs/disassemble jobs/diff jobs/size jobs/profile jobs/export jobs/symbolize jobs/write jobs/probe jobs/compare",
  "jobs/store jobs/program jobs/view",
  "entry",
  "node",
  "cli viewer",
].map((row) => row.split(" "));

const nameOf = (path: string) => relative("src", path).replaceAll("\\", "/");
const folderOf = (path: string) => /^(?:(?:core|symbols|model|jobs)\/(?=\w+\/))?\w+/.exec(nameOf(path))?.[0];
const layerOf = (path: string) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));
const files = readdirSync("src", { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ fileName: resolve("src", name), text: readFileSync(resolve("src", name), "utf8") }));

const imports = files.flatMap(({ fileName, text }) =>
  ts
    .preProcessFile(text)
    .importedFiles.filter((each) => each.fileName.startsWith("."))
    .map((each) => ({ from: fileName, to: resolve(fileName, "..", each.fileName.replace(/\.js$/, ".ts")) })),
);

/** Leaves only the edges that are in a cycle, or between two. */
function inCycles(edges: string[][]) {
  const [sources, targets] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
  const rest = edges.filter(([from, to]) => from !== to && targets.has(from) && sources.has(to));
  return rest.length < edges.length ? inCycles(rest) : [...new Set(rest.map((edge) => edge.join(" > ")))];
}

test("each folder imports only from its own row and those before it", () => {
  const faults = imports.filter(({ from, to }) => layerOf(from) < 0 || layerOf(to) > layerOf(from));
  expect(imports.length).toBeGreaterThan(100);
  expect(faults.map(({ from, to }) => `${nameOf(from)} imports ${nameOf(to)}`)).toEqual([]);
});

test("no folders, and no files, import each other in a cycle", () => {
  expect(inCycles(["ab", "bc", "cb", "cd"].map((edge) => [...edge]))).toEqual(["b > c", "c > b"]);
  expect(inCycles(imports.map(({ from, to }) => [folderOf(from), folderOf(to)]))).toEqual([]);
  expect(inCycles(imports.map(({ from, to }) => [nameOf(from), nameOf(to)]))).toEqual([]);
});

test("the command and the viewer share only jobs, and only the command and node/ use Node", () => {
  const clients = ["cli", "viewer", "node"];
  const between = imports.map(({ from, to }) => [folderOf(from), folderOf(to)]);
  const edges = between.filter(([from, to]) => from !== to && clients.includes(from) && clients.includes(to));
  expect([...new Set(edges.map((edge) => edge.join(" > ")))]).toEqual(["cli > node"]);
  const usingNode = files.filter(({ text }) => /from "node:|\bBuffer\./.test(text));
  expect([...new Set(usingNode.map(({ fileName }) => folderOf(fileName)))].sort()).toEqual(["cli", "node"]);
});

test("the kernels' addresses stay in scan/", () => {
  const outside = files.filter(({ fileName }) => folderOf(fileName) !== "core/scan");
  expect(
    outside.filter(({ text }) => /\b[A-Z_]+_AT\b[^;]*protocol\.js/.test(text)).map(({ fileName }) => fileName),
  ).toEqual([]);
});
