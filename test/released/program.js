// A program written against version 0.1.0, which every later version must run as it stands. Do not change it.
// Its expected values come from the text of examples/sources/. Usage: node program.js COMMAND FOLDER
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import * as reader from "spirv-debuginfo";
import * as files from "spirv-debuginfo/node";
import * as reports from "spirv-debuginfo/reports";
import * as worker from "spirv-debuginfo/worker";
import * as write from "spirv-debuginfo/write";

const [command, folder] = process.argv.slice(2);
const [NET, SHADER, OPTIMIZED] = ["tiny-net.vgf", "ripple.spv", "ripple-optimized.spv"].map(
  (name) => `examples/${name}`,
);
const run = (...args) => JSON.parse(execFileSync(process.execPath, [command, ...args, "--json"]));
const has = (value, names) =>
  assert.deepEqual(
    names.split(" ").filter((name) => !(name in value)),
    [],
  );

has(reader, "DEFAULT_LIMITS DebugInfoStream Model SpirvError SpirvModule decode decodeSync parseName streamModules");
has(files, "addUnitsToFile annotateFile decodeFile embedSourcesInFile extractFile sourcesUnder stripFile writeSources");
has(worker, "packModel unpackModel");
has(write, "addUnits annotate embedSources extractModules locationText strip");
has(
  reports,
  "Listing SourceLines Symbolizer chooseModule compareProfiles coverage describeLocation diff flowOf functionText",
);
has(
  reports,
  "info placeText printable profile profileToCsv profileToFolded profileToOverlay splitLines suggest symbolize",
);
has(reports, "tensorText toDot toModelExplorer toNames toSourceMap");

// A graph, from a stream.
const tap = new reader.DebugInfoStream();
await new Response(new Blob([readFileSync(NET)]).stream().pipeThrough(tap)).arrayBuffer();
const net = reports.chooseModule(worker.unpackModel(worker.packModel(await tap.model).message), 0);
assert(net instanceof reader.SpirvModule);
const [add] = net.find("tiny/block_1/Add");
has(add, "module offset id op names tensorNames layer file line column endLine endColumn function callers");
assert.deepEqual([add.op, add.file, add.line, add.column], ["ADD", "tiny_net.py", 13, 9]);
assert.deepEqual([net.lookup(add.id), net.lookupOffset(add.offset + 4)], [add, add]);
assert.deepEqual(
  reader.parseName(add.names[0]).parts.map(({ kind }) => kind),
  ["plain", "location"],
);
assert.equal(reports.tensorText(net.graphs[0].inputs[0]), "1x32x32x3 float32");
assert.equal(reports.flowOf(net.graphs[0]).nodes.length, 10);
assert.deepEqual(reports.coverage(net).operators, { covered: 8, total: 8, percent: 100 });
const timings = reports.profile(net, `id,time_ms\n${add.id},2`, { by: "prefix", depth: 2 });
assert.equal(reports.profileToCsv(timings), "prefix,time_ms,share,count\ntiny/block_1,2,1,1\n");
assert(reports.suggest(net, "tiny/block_1/Ad").includes("tiny/block_1/Add"));

// Writing, and a sidecar.
const stripped = write.strip(readFileSync(NET));
assert.equal(reader.decodeSync(stripped.bytes).modules[0].lookup(add.id).layer, null);
assert.equal((await reader.decode(stripped.bytes, { sidecar: stripped.sidecar })).modules[0].lookup(add.id).line, 13);
const renamed = write.annotate(stripped.bytes, reports.toNames(net), { module: "graph_partition_0" });
assert.deepEqual(reports.diff(net, reader.decodeSync(renamed, { engine: "js" }).modules[0]).lost, []);
assert.throws(
  () => reader.decodeSync(new Uint8Array(0)),
  (error) => error instanceof reader.SpirvError && error.code === "empty",
);

// A shader.
const [shader] = (await files.decodeFile(OPTIMIZED)).modules;
const [inlined] = shader.find("waves.glsl:11");
assert.deepEqual(
  [inlined.function, inlined.callers],
  ["height", [{ function: "main", file: "ripple.frag", line: 15 }]],
);
assert.match(shader.sourceLine(inlined.file, 11), /float dist = length/);
const wave = shader.variablesAt(inlined.offset).find(({ name }) => name === "wave");
has(wave, "id name kind function file line type typeId pieces");
assert.equal(shader.type(wave.typeId).members[0].name, "centre");
assert.equal(shader.record(wave.id).name, "DebugLocalVariable");
assert.deepEqual(
  [...shader.records("DebugFunction")].map(({ operands }) => operands[0].value).includes("height"),
  true,
);
assert.deepEqual(shader.diagnostics, []);
assert.match(reports.symbolize(shader, `%${inlined.id}`), /height at .*waves.glsl:11/);
const listing = new reports.Listing(shader);
assert.match(listing.text(listing.offsets.indexOf(inlined.offset)), new RegExp(`^%${inlined.id} = ${inlined.op} `));
assert.equal(reports.toSourceMap(shader).version, 3);

// The command.
assert.equal(run("lookup", NET, `%${add.id}`, "-m", "0")[0].layer, add.layer);
assert.equal(run("find", OPTIMIZED, "waves.glsl:11", "--engine=js")[0].offset, inlined.offset);
assert.deepEqual(run("info", NET).modules[0].debugInfo, ["layers", "names"]);
assert.deepEqual(run("check", SHADER).diagnostics, []);
assert.deepEqual(run("diff", SHADER, OPTIMIZED).lost, []);
assert.equal(run("coverage", NET, "--min", "90").modules[0].operators.percent, 100);
assert(
  run("vars", OPTIMIZED, "--at", `@${inlined.offset}`).some(({ name, module }) => name === "wave" && module === 0),
);
assert.equal(run("sources", SHADER).length, 2);
has(
  run("dump", SHADER).modules[0],
  "index name offset byteLength bound version generator graphs units sources locations variables",
);
writeFileSync(`${folder}/times.csv`, `id,cycles\n${add.id},5\n`);
assert.equal(run("profile", NET, `${folder}/times.csv`, "--by", "op").rows[0].name, "ADD");
assert(run("strip", SHADER, "--output", `${folder}/s.spv`, "--sidecar", `${folder}/s.spvdebug`).removedBytes > 0);
assert.equal(run("find", `${folder}/s.spv`, "waves.glsl:11", `--sidecar=${folder}/s.spvdebug`)[0].function, "height");
assert.equal(run("extract", NET, "-o", folder).length, 1);
console.log("all held");
