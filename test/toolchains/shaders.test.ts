// Slang and naga, optimised and not. The right lines are read from the sources.
import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { SOURCES } from "../support/toolchains.js";
import { mustRun, spirvDis, spirvOpt, spirvVal } from "../support/tools.js";

const path = scratch();
const lineOf = (file: string, text: string) =>
  readFileSync(`${SOURCES}/${file}`, "utf8").split(text)[0].split("\n").length;
const place = (file: string, text: string) => ({ file: expect.stringContaining(file), line: lineOf(file, text) });

/** The id of the only instruction of its kind, from spirv-dis. */
function idOf(file: string, op: string): number {
  const matches = [
    ...spirvDis(readFileSync(file), "--raw-id").matchAll(new RegExp(`^%(\\d+) = .*\\b${op}\\b %`, "gm")),
  ];
  expect(matches).toHaveLength(1);
  return Number(matches[0][1]);
}
const lookup = (file: string, op: string, ...flags: string[]) =>
  cli(["lookup", file, idOf(file, op), "--json", ...flags]).json()[0];
const slangc = (output: string, ...flags: string[]) =>
  mustRun("slangc", [`${SOURCES}/particles.slang`, "-target", "spirv", ...flags, "-o", output], undefined, path(""));
const naga = (output: string, ...flags: string[]) =>
  mustRun("naga", [...flags, "particles.wgsl", output], undefined, SOURCES);

beforeAll(() => {
  slangc(path("slang-O0.spv"), "-g2", "-O0");
  slangc(path("slang-O2.spv"), "-g2", "-O2");
  naga(path("naga.spv"), "-g");
  path("naga-O.spv", spirvOpt(readFileSync(path("naga.spv")), "-O"));
});

describe.each([
  ["slang-O0.spv", "particles.slang", "forces.slang"],
  ["slang-O2.spv", "particles.slang", "forces.slang"],
  ["naga.spv", "particles.wgsl", "particles.wgsl"],
  ["naga-O.spv", "particles.wgsl", "particles.wgsl"],
])("%s", (name, main, library) => {
  const file = path(name);

  test.each([
    ["Sqrt", library, "sqrt("],
    ["Exp", library, "exp("],
    ["OpFDiv", main, "force / particle.mass"],
    ["OpSLessThan", main, "step < 4"],
  ])("%s answers both ways", (op, source, text) => {
    const location = lookup(file, op);
    expect(location).toMatchObject(place(source, text));
    expect(cli(["find", file, `${source}:${lineOf(source, text)}`, "--json"]).json()).toContainEqual(location);
    expect(cli(["lookup", file, location.id]).stdout).toContain(text);
  });

  test("no code is put on a line that has none", () => {
    for (const { file: source, line } of cli(["dump", file, "--json"]).json().modules[0].locations)
      expect(readFileSync(`${SOURCES}/${source.split("/").at(-1)}`, "utf8").split("\n")[line - 1]).not.toMatch(
        /^(struct|import|$)/,
      );
  });

  test("check agrees with spirv-val", () =>
    expect([spirvVal(readFileSync(file)), cli(["check", file, "--json"]).json().diagnostics]).toEqual(["", []]));

  test("strips to a valid module, whose sidecar gives the same lines", () => {
    const [stripped, sidecar] = [path(`stripped-${name}`), path(`${name}.spvdebug`)];
    expect(cli(["strip", file, "-o", stripped, "--sidecar", sidecar]).status).toBe(0);
    expect(spirvVal(readFileSync(stripped))).toBe("");
    expect(spirvDis(readFileSync(stripped))).not.toMatch(/Debug|OpLine|OpName|OpString/);
    expect(lookup(stripped, "Exp", "--sidecar", sidecar)).toMatchObject(place(library, "exp("));
  });
});

describe("Slang", () => {
  const inDrag = { function: "drag", ...place("forces.slang", "speedOf(velocity)") };

  test("gives the calls that code was inlined through", () => {
    expect(lookup(path("slang-O0.spv"), "Sqrt")).toMatchObject({ function: "speedOf", callers: [inDrag] });
    expect(lookup(path("slang-O2.spv"), "Sqrt")).toMatchObject({
      function: "speedOf",
      callers: [inDrag, { function: "main", ...place("particles.slang", "drag(") }],
    });
  });

  test("leaves the code after an inlined call with no scope, whose function we give only where it is certain", () => {
    expect(lookup(path("slang-O0.spv"), "Exp").function).toBe("drag");
    expect(lookup(path("slang-O2.spv"), "Exp").function).toBeNull();
  });

  test.each(["slang-O0.spv", "slang-O2.spv"])("has its variables in %s", (name) => {
    const file = path(name);
    const variables = cli(["vars", file, "--at", idOf(file, "OpFDiv"), "--json"]).json();
    expect(variables).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ name: "thread", kind: "parameter", type: "vec3<uint>", function: "main" }),
        expect.objectContaining({
          name: "particle",
          type: "Particle",
          ...place("particles.slang", "Particle particle ="),
        }),
        expect.objectContaining({ name: "particles", kind: "global" }),
      ]),
    );
    expect(variables.map((variable) => variable.name)).not.toContain("speed");
    expect(
      cli(["find", file, "speed", "--json"])
        .json()
        .map(({ id }) => id),
    ).toContain(idOf(file, "Sqrt"));
  });

  test("spells what is touched as the source does", () => {
    const paths = (binding: string) =>
      cli(["find", path("slang-O0.spv"), "--binding", binding, "--json"])
        .json()
        .map(({ access }) => access.path);
    expect(new Set(paths("0:0"))).toEqual(new Set(["particles", "particles[index]", "particles[index].position"]));
    expect(new Set(paths("0:1"))).toEqual(new Set(["Settings", "Settings.wind", "Settings.timeStep"]));
  });

  test("with separate debug info, points to a twin whose ids are the same", () => {
    slangc(path("shipped.spv"), "-g2", "-separate-debug-info");
    const [shipped] = cli(["info", path("shipped.spv"), "--json"]).json().modules;
    const twin = path(readdirSync(path("")).filter((name) => name.endsWith(".dbg.spv"))[0]);
    expect(shipped.advice).toContain(".dbg.spv");
    expect(cli(["info", twin, "--json"]).json().modules[0].buildIdentifier).toBe(shipped.buildIdentifier);
    expect(cli(["lookup", twin, idOf(path("shipped.spv"), "Sqrt"), "--json"]).json()).toMatchObject([
      place("forces.slang", "sqrt("),
    ]);
  });
});

describe("naga", () => {
  test("spells what is touched as the source does", () =>
    expect(
      cli(["find", path("naga.spv"), "particles.position", "--json"])
        .json()
        .at(-1),
    ).toMatchObject({
      op: "OpStore",
      access: { path: "particles[thread.x].position", set: 0, binding: 0 },
    }));

  test("has its named variables", () => {
    const variables = cli(["vars", path("naga.spv"), "--at", idOf(path("naga.spv"), "Sqrt"), "--json"]).json();
    expect(variables.map(({ name }) => name)).toEqual(["velocity", "thickness", "particles", "time_step", "thread"]);
  });

  test("gives the function that holds an instruction", () =>
    expect(lookup(path("naga.spv"), "Sqrt").function).toBe("drag"));

  test("without the flag, info names it", () => {
    naga(path("plain.spv"));
    expect(cli(["info", path("plain.spv")]).stdout).toMatch(/from Naga[\s\S]*naga -g/);
  });
});
