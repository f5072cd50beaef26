// What probe adds to a shader and refuses, and how its reports and counts are read. The toolchains suite runs real ones.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { executions, toLcov } from "../../src/entry/reports.js";
import { probeShader, strip } from "../../src/entry/write.js";
import { assemble, instructionsOf } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { line, shaderModule } from "../support/modules.js";

const path = scratch();
const SHADE = "examples/shade.spv";
const SOURCE = readFileSync("examples/sources/shade.comp", "utf8").split("\n");
const lineOf = (text: string) => SOURCE.findIndex((each) => each.includes(text)) + 1;
const moduleOf = (bytes: Uint8Array) => decodeSync(bytes).modules[0];
const probe = (...flags: string[]) => cli(["probe", SHADE, "-o", path("probed.spv"), "--json", ...flags]);

test("a probed module keeps every id's instruction and line", () => {
  const original = moduleOf(readFileSync(SHADE));
  const options = { nan: true, inf: true, counts: true, print: ["total"], at: `shade.comp:${lineOf("total +=")}` };
  const probed = moduleOf(probeShader(original, options).bytes);
  const placeOf = (module: typeof original, id: number) => ({ ...module.lookup(id), offset: 0 });
  const ids = original.locations.flatMap(({ id }) => id ?? []);
  expect([ids.length > 10, ids.map((id) => placeOf(probed, id))]).toEqual([
    true,
    ids.map((id) => placeOf(original, id)),
  ]);
});

test("--function and --file narrow the probes", () => {
  expect(probe("--nan", "--function", "falloff").json().reports).toBe(1);
  expect(probe("--nan", "--file", "shade.comp").json().reports).toBe(probe("--nan").json().reports);
  expect(probe("--nan", "--function", "fallof").stderr).toContain("there is main, falloff");
});

test("the counts take the next binding, and not one that is in use", () => {
  expect(probe("--counts").json().counts).toMatchObject({ set: 0, binding: 1 });
  expect(probe("--counts", "--binding", "2:5").json().counts).toMatchObject({ set: 2, binding: 5 });
  expect(probe("--counts", "--binding", "0:0").stderr).toContain("binding 0:0 is in use, and 0:1 is free");
  expect(cli(["probe", "examples/ripple.spv", "-o", path("frag.spv"), "--counts", "--json"]).json().features).toEqual([
    "fragmentStoresAndAtomics",
    "vulkanMemoryModelDeviceScope, if vulkanMemoryModel is on",
  ]);
});

test("what cannot be probed is refused", () => {
  const kernel = assemble("OpCapability 4\nOpCapability 6\nOpMemoryModel 2 2").bytes;
  const stripped = strip(readFileSync(SHADE));
  probe("--nan");
  const complaintOf = (file: string, ...flags: string[]) => cli(["probe", file, "-o", path("no.spv"), ...flags]).stderr;
  expect(complaintOf(path("kernel.spv", kernel), "--nan")).toContain("an OpenCL kernel");
  expect(complaintOf(path("probed.spv"), "--counts")).toContain("probed already");
  expect(complaintOf(path("stripped.spv", stripped.bytes), "--counts")).toMatch(/stripped|sidecar/);
  expect(complaintOf("examples/tiny-net.vgf", "--nan")).toContain("for a shader, not a .vgf");
  expect(complaintOf(SHADE)).toContain("--nan, --inf, --print or --counts");
  expect(cli(["probe", path("probed.spv"), "-o", path("probed.spv"), "--nan"]).status).toBe(2);
  expect(complaintOf(path("stripped.spv"), "--counts", "--sidecar", path("side", stripped.sidecar))).toBe("");
});

test("a place with no file name can be given back", () => {
  const { bytes, ids } = shaderModule(`${line(7, "%blank")}\n%a = OpFNegate %float %one`, {
    records: '%blank = DebugSource $""',
  });
  expect(moduleOf(bytes).find(":7")).toContainEqual(expect.objectContaining({ id: ids.a }));
});

test.each([
  ["{", "is damaged"],
  ['{"format": "spirv-debuginfo program", "version": 2}', "from a later release"],
  [
    '{"format": "spirv-debuginfo program", "version": 1, "unprobed": [], "shaders": [{"module": "../a.spv"}]}',
    "is damaged",
  ],
])("a program's folder with the list %s is refused", (text, fault) => {
  path("kept/program.json", text);
  expect(cli(["profile", path("kept")])).toMatchObject({ status: 2, stderr: expect.stringContaining(fault) });
});

describe("a print", () => {
  const { bytes } = shaderModule(
    `DebugScope %dMain
    ${line(4)}
    %a = OpFNegate %float %one
    DebugValue %speed %a %expr
    ${line(5)}
    %b = OpFNegate %float %a
    DebugValue %speed %gone %expr
    ${line(9)}
    %c = OpFNegate %float %b`,
    { records: '%gone = OpUndef %float\n%speed = DebugLocalVariable $"speed%s" %dFloat %src #2 #1 %dMain #0' },
  );
  const printAt = (name: string, number: number) => () =>
    probeShader(moduleOf(bytes), { print: [name], at: `main.comp:${number}` });

  test("of what is optimised out is refused, with the nearest line that has it", () => {
    expect(printAt("speed%s", 9)).toThrow(/is optimised out at main.comp:9.*can be seen is 5/);
    expect(printAt("speed%s", 7)).toThrow(/main.comp:7 has no code.*can be seen is 5/);
    expect(printAt("sped", 5)).toThrow(
      /sped is optimised out or not in scope at main.comp:5, where these are: .*speed/,
    );
    expect(printAt("speed%s.x", 5)).toThrow(/has no member/);
  });

  test("keeps a name out of the format", () => {
    const texts = instructionsOf(printAt("speed%s", 5)().bytes).map(({ words }) =>
      Buffer.from(Uint32Array.from(words).buffer).toString(),
    );
    expect(texts.filter((text) => text.includes("invocation")).join()).toContain(": speed_s = %.9g\n");
  });
});

describe("reports", () => {
  const division = moduleOf(readFileSync(SHADE)).locations.find(({ op }) => op === "OpFDiv");
  const logOf = (count: number, wrap = (text: string) => text) => {
    probe("--nan");
    const [start] = /spirv-debuginfo probe \w+/.exec(readFileSync(path("probed.spv"), "latin1")) ?? [];
    const message = (thread: number) => [
      "Validation Information: [ VVL-DEBUG-PRINTF ] | MessageID = 0x4fe1fef9",
      "vkQueueSubmit(): pSubmits[0] DebugPrintf:",
      `${start} id ${division?.id} invocation ${thread},0,0: NaN: nan = OpFDiv 0, 0`,
      "",
      "Objects: 2",
      "    [0] VkCommandBuffer 0x3d9f6190",
      "",
      `frame ${thread}`,
    ];
    return `${Array.from({ length: count }, (_, thread) => message(thread))
      .flat()
      .map(wrap)
      .join("\n")}\n`;
  };

  test.each([
    (text: string) => text,
    (text: string) => `\x1b[33m2026-03-04T10:00:01Z ${text}\x1b[0m`,
    (log: string) => JSON.stringify({ log }),
  ])("of one line become one note with a count, and the rest of the log goes through: %#", (wrap) => {
    const { stdout } = cli(["symbolize", path("probed.spv")], logOf(3000, wrap));
    expect(stdout).toContain(`↳ 3,000 reports of NaN: falloff at shade.comp:${lineOf("distance / radius")}`);
    expect(
      [/id \d+ invocation/g, /VkCommandBuffer/g, /frame \d/g, /↳/g].map((each) => stdout.match(each)?.length),
    ).toEqual([16, 16, 3000, 3]);
  });

  test("are all kept with --all, and all located in JSON", () => {
    const log = logOf(40);
    expect(cli(["symbolize", path("probed.spv"), "--all"], log).stdout.replace(/^( {4}↳| {6}).*\n/gm, "")).toBe(log);
    const lines = cli(["symbolize", path("probed.spv"), "--json"], log)
      .stdout.trim()
      .split("\n")
      .map((each) => JSON.parse(each));
    expect([lines.length, lines.filter(({ locations }) => locations[0]?.id === division?.id).length]).toEqual([
      8 * 40,
      40,
    ]);
  });

  test("of another probe get no line", () => {
    const log = logOf(1);
    probe("--nan", "--inf");
    expect(cli(["symbolize", path("probed.spv")], log).stdout).toMatch(
      /↳ this report is from a probe that was not given[^↳]*$/,
    );
  });
});

describe("counts", () => {
  const counted = (text: string, number = 4) => {
    const { bytes } = shaderModule(
      `DebugScope %dMain\n${line(number)}\n%a = OpFNegate %float %one\n%b = OpFNegate %float %a`,
      { text },
    );
    const module = moduleOf(probeShader(moduleOf(bytes), { counts: true }).bytes);
    const [, tag] =
      /count\.(\w+)/.exec(
        module.code
          .rowsWith(5)
          .map((row) => module.code.literalString(row, 2))
          .join(),
      ) ?? [];
    const bufferOf = (count: number) =>
      new Uint8Array(Uint32Array.of(0x43494453, Number.parseInt(tag, 16), count, 0).buffer);
    return { module, bufferOf };
  };
  const TEXT = "one\ntwo\nthree\nfour\nfive";

  test("of two buffers in one file, or of one that did not start as zeros, are refused", () => {
    const { module, bufferOf } = counted(TEXT);
    const read = (buffer: Uint8Array) => () => executions([{ module, buffers: [buffer] }]);
    expect(read(Buffer.concat([bufferOf(1), new Uint8Array(48), bufferOf(2)]))).toThrow(/a second buffer.*byte 64/);
    expect(read(bufferOf(1).fill(0xcd, 8))).toThrow(/did not start as zeros/);
  });

  test.each(["OpIgnoreIntersectionNV", "OpTerminateRayNV"])("after %s have a counter of their own", (op) => {
    const { bytes } = shaderModule(`${line(4)}\n%a = OpFNegate %float %one\n${op}\n%b = OpFNegate %float %a`);
    expect(probeShader(moduleOf(bytes), { counts: true }).counts?.bytes).toBe(8 + 2 * 8);
  });

  test("are added up over runs and variants", () => {
    const [first, second, third] = [counted(TEXT), counted(`${TEXT}\nsix`), counted(TEXT, 5)];
    const shaders = [
      { ...first, buffers: [first.bufferOf(12), first.bufferOf(3)] },
      { ...second, buffers: [second.bufferOf(5)] },
      { ...third, buffers: [new Uint8Array(16)] },
    ];
    expect(toLcov(shaders)).toBe(
      "SF:main.comp\nFN:4,main\nFNDA:20,main\nFNF:1\nFNH:1\nDA:4,20\nDA:5,0\nLF:2\nLH:1\nend_of_record\n",
    );
  });

  test("of another probe, another source or too few bytes are refused", () => {
    const [first, edited] = [counted(TEXT), counted(`zero\n${TEXT}`)];
    const read =
      (...shaders) =>
      () =>
        executions(shaders);
    expect(read({ ...first, buffers: [edited.bufferOf(1)] })).toThrow(/from another probe/);
    expect(read({ ...first, buffers: [first.bufferOf(1).subarray(0, 12)] })).toThrow(
      /have 12 bytes, and this probe needs 16/,
    );
    expect(read({ ...first, buffers: [first.bufferOf(1)] }, { ...edited, buffers: [edited.bufferOf(1)] })).toThrow(
      /different text at main.comp:4/,
    );
    expect(cli(["profile", SHADE, path("counts.bin", first.bufferOf(1))]).stderr).toContain("has no counters");
  });
});
