// Real logs of the validation layers and Mesa. The answers are those of samples/logs/README.md, and the shaders' text.
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { cli, cliAsync, scratch } from "../support/command.js";
import { placesIn, serveFolder } from "../support/logs.js";
import { sample, samplePath, samplesIn, spirvDis, spirvOpt } from "../support/tools.js";

const path = scratch();
const TWO_SHADERS = ["oob.comp:15 result.e[pc.n]", "blur.comp:11 dst.d[pc.n]"];
const ANSWERS = {
  "core-spirv-val.log": ["mesafail.comp:6"],
  "core.log": [
    "core.comp:13",
    "core.comp:12 dst.d[0]",
    "core.comp:8 pc",
    "core.comp:9 tile",
    "core.comp:7 missing",
    "core.comp:5 wrong",
  ],
  "gpuav-load-inlined.log": ["load.comp:8 < load.comp:13 particles.p[i].vel"],
  "gpuav-store.log": ["store.comp:10 dst.d[1000]"],
  "gpuav-two-shaders-inline.log": TWO_SHADERS,
  "gpuav-two-shaders-named.log": TWO_SHADERS,
  "gpuav-two-shaders.log": TWO_SHADERS,
  "mesa-fail.log": ["mesafail.comp:6", "mesafail.comp:6"],
  "printf.log": ["printf.comp:8", "printf.comp:9"],
};
const NAMES = samplesIn("logs", /\.comp$/).map((name) => name.slice(5, -5));
const logs = (name: string) => samplePath(`logs/${name}`);

beforeAll(() => {
  mkdirSync(path("twins"));
  mkdirSync(path("sidecars"));
  // Under names that say nothing, as a driver's dumps have.
  for (const [at, name] of NAMES.entries()) {
    for (const folder of ["twins", "sidecars"])
      copyFileSync(logs(`${name}.stripped.spv`), path(`${folder}/${at}.comp`));
    copyFileSync(logs(`${name}.spv`), path(`twins/full-${9 - at}`));
    copyFileSync(logs(`${name}.spvdebug`), path(`sidecars/side-${9 - at}`));
  }
  cli(["store", "add", path("store"), logs("")]);
});

test("every log has its answers here", () =>
  expect(samplesIn("logs", /\.log$/)).toEqual(Object.keys(ANSWERS).map((name) => `logs/${name}`)));

describe.each(Object.entries(ANSWERS))("%s", (name, answers) => {
  const log = sample(`logs/${name}`);

  test.each([logs(""), path("twins"), path("sidecars")])("from folder %#", (folder) =>
    expect(placesIn(cli(["symbolize", folder, "--json"], log).stdout)).toEqual(answers),
  );

  test("from a store on loopback", async () => {
    const { address } = await serveFolder(path("store"));
    expect(placesIn((await cliAsync(["symbolize", "--store", address, "--json"], log)).stdout)).toEqual(answers);
  });

  test.each(NAMES)("from %s alone, gives only its own lines", (shader) => {
    const { stdout } = cli(
      ["symbolize", logs(`${shader}.stripped.spv`), "--sidecar", logs(`${shader}.spvdebug`), "--json"],
      log,
    );
    expect(placesIn(stdout)).toEqual(answers.filter((answer) => answer.startsWith(`${shader}.`)));
  });
});

test("all the logs in a row, though they use the same handles", () => {
  const log = Buffer.concat(Object.keys(ANSWERS).map((name) => sample(`logs/${name}`)));
  expect(placesIn(cli(["symbolize", "--store", path("store"), "--json"], log).stdout)).toEqual(
    Object.values(ANSWERS).flat(),
  );
});

test("the hash in the name of Mesa's dump is a key", () => {
  const key = "0x0d9b1258e96cb5f5f867a26f8e96ac4ccfd180dc5f165eacd35d87dd2ebefe1f";
  expect(cli(["unstrip", key, "--store", path("store"), "-o", "-"]).bytes).toEqual(
    Buffer.from(sample("logs/blur.spv")),
  );
});

test.each(samplesIn("shaders", /\.spv$/))("%s comes back from its sidecar, byte for byte", (name) => {
  cli(["strip", samplePath(name), "-o", path("stripped.spv"), "--sidecar", path("stripped.side"), "--force"]);
  expect(cli(["unstrip", path("stripped.spv"), "--sidecar", path("stripped.side"), "-o", "-"]).bytes).toEqual(
    Buffer.from(sample(name)),
  );
});

test.each(["logs/oob.spv", "logs/load.spv", "shaders/lit.spv", "shaders/lit-opline.spv", "shaders/foo.spv"])(
  "%s is the twin of what spirv-opt strips it to",
  (name) => {
    const shipped = spirvOpt(sample(name), "--strip-debug", "--strip-nonsemantic");
    const instructions = [
      ...spirvDis(shipped, "--raw-id", "--offsets").matchAll(/^%(\d+) = Op(?:Load|FMul).*; (0x\w+)$/gm),
    ];
    const lookup = (...words: string[]) => cli(["lookup", ...words, "--json"]).json();
    expect(instructions.length).toBeGreaterThan(0);
    expect(
      lookup(path("shipped.spv", shipped), "--sidecar", samplePath(name), ...instructions.map((each) => `@${each[2]}`)),
    ).toEqual(
      lookup(samplePath(name), ...instructions.map((each) => each[1])).map((each, at) => ({
        ...each,
        offset: Number(instructions[at][2]),
      })),
    );
  },
);

test.each([
  ["log-nir-values", "tone.spv", "nir.log", []],
  ["log-nir-values", "tone.spv", "aco.log", []],
  ["log-msl-ids", "shipped.spv", "moltenvk.log", [5]],
  ["log-nir-offsets", "shipped.spv", "nir.log", [9, 11, 12, 12, 5, 5, 6, 6, 12, 11, 13, 13]],
])("a driver's dump gives only its shader's lines: %s, %s, %s", (folder, shader, log, lines) => {
  const at = (name: string) => samplePath(`../faults/dumps/${folder}/${name}`);
  const store = shader === "shipped.spv" ? ["--store", at("symbols")] : [];
  const { stdout } = cli(["symbolize", at(shader), ...store, "--json"], readFileSync(at(log)));
  expect(placesIn(stdout).map((place) => place.split(" ")[0])).toEqual(lines.map((line) => `tone.comp:${line}`));
});
