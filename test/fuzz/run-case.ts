// One fuzz case, wholly decided by its number. It throws if anything but an answer or a SpirvError comes out.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import {
  codeRuns,
  currentVariables,
  decode,
  decodeSync,
  findBinding,
  lookupMany,
  type Model,
  parseName,
  SpirvError,
  type SpirvModule,
  segmentsOf,
  weightsOf,
} from "../../src/entry/index.js";
import { instructionsOf } from "../../src/entry/instructions.js";
import * as reports from "../../src/entry/reports.js";
import {
  addUnits,
  annotate,
  embedSources,
  extractModules,
  probeShader,
  strip,
  unstrip,
} from "../../src/entry/write.js";
import { parseHexText } from "../../src/node/hex-text.js";
import { hashOf } from "../../src/symbols/sidecar/hash.js";
import { bigEndian } from "../support/builder.js";
import { bpte, constantSection, pte, vgf } from "../support/containers.js";
import { type Random, seeded } from "../support/random.js";
import { chunked } from "../support/streams.js";
import { mutateBytes, mutateModule, mutateText, pick } from "./mutate.js";
import { SEEDS } from "./seeds.js";
import { compareShortcuts } from "./shortcuts.js";

const LOG = `error: line 30: '9[%main]'
  OpStore %20 %uint_1

SPIR-V offset 548: [Set 0, Binding 1]

uses 64 bytes of shared memory

has a push constant buffer Block with range [0, 32]
`;

function refusal(error: unknown): SpirvError {
  if (!(error instanceof SpirvError)) throw error;
  assert(Number.isSafeInteger(error.fileOffset) && error.fileOffset >= 0, `bad offset: ${error.message}`);
  return error;
}

function attempt<T>(action: () => T): T | SpirvError {
  try {
    return action();
  } catch (error) {
    return refusal(error);
  }
}

/** All that a decode gives. Every answer is a function of this. */
function summary(result: Model | SpirvError): string {
  if (result instanceof SpirvError) return `${result.code} ${result.fileOffset} ${result.message}`;
  const modules = result.modules.map(({ index, name, offset, byteLength, partial, parts, resolver: { code } }) => {
    const { offsets, ids, tags, linkIds, linkRows, imports, seen } = code.data;
    let words = 0;
    for (let row = 0; row < code.count; row++)
      for (let at = code.length(row) - 1; at >= 0; at--) words = Math.imul(words ^ code.word(row, at), 0x01000193);
    return [
      index,
      name,
      offset,
      byteLength,
      partial,
      seen,
      words,
      JSON.stringify([imports, parts.found.bindingNames]),
      ...[offsets, ids, tags, linkIds, linkRows].map((column) => column.join()),
    ];
  });
  const tables = JSON.stringify([segmentsOf(result), result.modules.map((module) => weightsOf(module))]);
  return `${result.container} ${result.partial} ${modules.join("\n")} ${tables}`;
}

function runQueries(random: Random, model: Model, module: SpirvModule, seed: SpirvModule): void {
  JSON.stringify([module, module.diagnostics, [...module.records()]]);
  const { code } = module.resolver;
  for (let row = 0; row < code.count; row++) {
    assert.equal(module.lookupOffset(code.offsetOf(row) + 1)?.offset ?? module.byteLength, code.offsetOf(row));
    module.type(code.ids[row]);
  }
  const location = module.lookup(code.ids[random(code.count)]) ?? module.lookupInstruction(code.count);
  currentVariables(module, location?.offset ?? 0);
  findBinding(module, 0, 0);
  module.sourceLine(location?.file ?? "b.h", location?.line ?? 7);
  for (const text of ["*", "*:2", "main.comp:2", "foo.v", mutateText(random, "net/front/Abs")]) module.find(text);
  for (const { id, offset, names } of module.graphs.flatMap((graph) => graph.operations)) {
    for (const name of module.lookup(id)?.offset === offset ? names : [])
      assert(module.find(name).length > 0, `cannot find ${name}`);
  }
  if (random(4) > 0) return;

  const instructions = instructionsOf(module);
  for (const each of instructions) {
    const { operands, value, access, type, id } = each;
    assert(
      operands.every(({ word, length }) => word + length <= each.words.length),
      String([value, access, type]),
    );
    instructions.decorationsOf(id ?? 0);
  }
  assert(instructions.functions.length + instructions.entryPoints.length + instructions.usesOf(1).length >= 0);
  for (const options of [{ rawId: true }, { source: true }]) attempt(() => [...reports.disassemble(module, options)]);
  const listing = new reports.Listing(module);
  for (const at of listing.offsets.keys()) listing.text(at);
  reports.symbolize(
    module,
    mutateText(
      random,
      `%main %${location?.id}\n${LOG}\n${listing.offsets.length > 0 ? listing.text(random(listing.offsets.length)) : ""}`,
    ),
  );
  reports.suggest(module, pick(random, ["foo.c", "main.comp:1"]));
  for (const report of [reports.coverage, reports.toSourceMap, reports.toNames]) report(module);
  reports.info(model);
  assert.equal(lookupMany(module, code.ids).lines.length, code.count);
  assert.equal(codeRuns(module, true).runs.length % 3, 0);
  for (const { attributes } of reports.dump(model, [module]).modules[0].graphs.flatMap((graph) => graph.operations))
    assert(
      Object.values(attributes)
        .flat()
        .every((value) => typeof value !== "number" || Number.isFinite(value)),
      reports.attributesText(attributes),
    );
  const size = reports.size(model, { by: pick(random, [undefined, "prefix", "line", "callee", "op"] as const) });
  for (const figure of ["bytes", "instructions"] as const)
    assert.equal(
      size.rows.reduce((total, row) => total + row[figure], 0),
      size.total[figure],
    );
  assert(Object.values(size.total).every((figure) => figure === null || figure >= 0));
  reports.sizeToCsv(reports.compareSizes(size, reports.size(seed, { by: size.by })));
  reports.sizeToFolded(model, size.measure);
  reports.toDot([module]);
  reports.toModelExplorer([module], "m");
  reports.diff(...((random(2) ? [seed, module] : [module, seed]) as [SpirvModule, SpirvModule]));
  const rows = module.locations.map(({ id }) => `${id};1,5\n`).join("");
  const timings = pick(random, [
    `id;time_ms\n${rows}`,
    'label,cycles\n"net/front/Abs;net/back/Add",7\n',
    '{"samples":[{"pipeline_index":0,"operator_name":"FLOOR","time_ms":1}]}',
  ]);
  const result = attempt(() =>
    reports.profile(module, random(2) ? timings : mutateText(random, timings), {
      by: pick(random, ["layer", "prefix", "line"] as const),
    }),
  );
  if (!(result instanceof SpirvError))
    assert(Math.abs(result.rows.reduce((total, row) => total + row.time, 0) - result.total) <= 1e-9 * result.total);
}

/** Damaged tables may lie inside a module, and then rewriting it changes them: only sound ones must come through. */
function runWriters(random: Random, file: Uint8Array, model: Model, soundTables: boolean): void {
  const names = JSON.stringify(reports.toNames(model.modules[0]));
  const written = attempt(() =>
    pick(random, [
      () => annotate(file, JSON.parse(names), { module: 0 }),
      () =>
        annotate(
          file,
          JSON.parse(names, (_, value) => (random(12) ? value : pick(random, [null, -1, [], 7, {}, "x"]))),
          { module: 0 },
        ),
      () => addUnits(file, [{ file: "u", language: "GLSL", text: "x" }], { module: 0 }),
      () => embedSources(file, () => "line\n".repeat(random(60))).bytes,
    ])(),
  );
  if (soundTables && !(written instanceof SpirvError))
    assert.equal(decodeSync(written).modules.length, model.modules.length);

  const [module] = model.modules;
  const { file: source, line } = module.locations.findLast((each) => each.line) ?? {};
  const print = module.variables.slice(-1).map(({ name }) => name);
  for (const options of [
    { nan: true, inf: true, counts: true },
    { nan: true, print, at: `${source}:${line}` },
  ])
    attempt(() => probeShader(module, options));

  // Damage can give a VGF a version that is refused for writing.
  const stripped = soundTables ? strip(file) : attempt(() => strip(file));
  if (stripped instanceof SpirvError) return;
  const { bytes, sidecar } = stripped;
  const restored = attempt(() => decodeSync(bytes, { sidecar }));
  const answers = ({ modules }: Model): string =>
    JSON.stringify(modules, (key, value) => (key === "offset" || key === "byteLength" ? undefined : value));
  if (soundTables) assert.equal(restored instanceof SpirvError ? restored.message : answers(restored), answers(model));

  if (soundTables) assert.deepEqual(extractModules(unstrip(bytes, sidecar)), extractModules(file));
  const asTwin = attempt(() => decodeSync(bytes, { sidecar: random(2) ? file : mutateBytes(random, file) }));
  if (!(asTwin instanceof SpirvError)) JSON.stringify(asTwin);

  // With a fresh checksum, or the damage would never get past it.
  const body = mutateBytes(random, sidecar.subarray(0, -32));
  const damaged = attempt(() => decodeSync(bytes, { sidecar: Buffer.concat([body, hashOf(body)]) }));
  attempt(() => unstrip(bytes, Buffer.concat([body, hashOf(body)])));
  if (!(damaged instanceof SpirvError)) JSON.stringify([damaged, damaged.modules.map((module) => module.diagnostics)]);
}

function inContainer(random: Random, code: Uint8Array): Uint8Array {
  const modules = random(2) ? [{ code }] : [{ code: SEEDS[5] }, { code: "glsl" }, {}, { code }];
  const file = vgf(modules, {
    names: ["in", "out"],
    misalign: random(4) ? 0 : 1,
    order: random(4) ? undefined : [3, 1, 2, 0],
    segments: modules.map((_, tableIndex) => ({
      name: "s",
      tableIndex,
      inputs: [5],
      outputs: [0, 6],
      constants: random(2)
        ? [
            [0, 1],
            [7, 0],
          ]
        : undefined,
    })),
    resources: [[14, [1, -1, 3]]],
    weights: constantSection([new Uint8Array(40), new Uint8Array(9)], random(2) === 0),
  });
  if (random(2)) return file;
  const program = pte(random(2) ? [file] : [file, file], { inline: random(2) === 0, constants: [new Uint8Array(9)] });
  return random(3) ? program : bpte(program);
}

const SEED_MODULES = SEEDS.map((bytes) => decodeSync(bytes).modules[0]);

/** Gives "decoded", or the code that the input was refused with. */
export async function runCase(number: number): Promise<string> {
  const random = seeded(number);
  const seed = random(SEEDS.length);
  let file = mutateModule(random, SEEDS[seed]);
  if (random(10) === 0) file = bigEndian(file);
  const wrapped = random(4) === 0;
  if (wrapped) file = inContainer(random, file);
  const blind = random(wrapped ? 5 : 8) < (wrapped ? 4 : 1);
  if (blind) file = mutateBytes(random, file);

  const partial = random(4) === 0;
  const whole = attempt(() => decodeSync(file, { engine: "wasm", partial }));
  const expected = summary(whole);
  assert.equal(summary(attempt(() => decodeSync(file, { engine: "js", partial }))), expected);
  const sizes = [1 + random(random(50) ? 300 : 1), 1 + random(2000)];
  const streamed = await decode(chunked(random(100) ? file : gzipSync(file), ...sizes), {
    engine: pick(random, ["wasm", "js"] as const),
    partial,
  }).catch(refusal);
  // A stream has to guess where a .pte's data lies. If damage misleads it, it must refuse: it may never answer differently.
  const isPte = /ET|BP/.test(Buffer.from(file.subarray(4, 6)).toString());
  if (
    !(
      isPte &&
      streamed instanceof SpirvError &&
      (whole instanceof SpirvError || streamed.code === "needs-random-access")
    )
  )
    assert.equal(summary(streamed), expected);

  parseName(mutateText(random, mutateText(random, '{"aten_info": {"node_name": "a;"}};b.py:1:2')));
  if (random(50) === 0)
    attempt(() => parseHexText(Buffer.from(mutateText(random, `char a[] = {${file.subarray(0, 40).join()}};`))));
  if (whole instanceof SpirvError) return whole.code;
  const located = wrapped ? attempt(() => decodeSync(file, { partial, locateWeights: true })) : whole;
  for (const { fileOffset, byteLength } of located instanceof SpirvError
    ? []
    : located.modules.flatMap((module) => weightsOf(module)))
    assert(
      fileOffset === null || whole.partial || fileOffset + (byteLength ?? 0) <= file.length,
      "a weight lies outside the file",
    );
  for (const module of whole.modules) runQueries(random, whole, module, SEED_MODULES[seed]);
  if (!whole.partial && whole.container === "spv" && random(8) === 0) compareShortcuts(random, file);
  if (!whole.partial && whole.modules.length > 0 && random(8) === 0)
    runWriters(random, file, whole, !(wrapped && blind));
  return "decoded";
}
