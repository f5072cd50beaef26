// Timings in a probe's folder are taken only if they are of that probe, and the probe is of the model.
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";

const path = scratch();
const MODEL = "examples/tiny-net.vgf";
const NAME = "EmulationLayerPipeline_0.json";
const TIMINGS = readFileSync("examples/tiny-net.timings.json", "utf8");
const probe = (folder: string) => expect(cli(["probe", MODEL, "-o", path(folder), "--none"]).status).toBe(0);
const refusal = (text: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });

test.each([NAME, `times/${NAME}`])("%s, which was there before the probe, is kept and is not read", (name) => {
  const folder = `before-${name.length}`;
  const file = path(`${folder}/${name}`, TIMINGS);
  for (const _ of ["first", "again"]) {
    probe(folder);
    for (const timings of [path(folder), file])
      expect(cli(["profile", MODEL, timings])).toMatchObject(refusal("older than the probe"));
    expect(existsSync(file)).toBe(true);
  }
  path(`${folder}/${name}`, ` ${TIMINGS}`);
  expect(cli(["profile", MODEL, path(folder)]).status).toBe(0);
});

test("yesterday's timings are refused if they are moved in, and those of a copied folder are not", () => {
  probe("moved");
  const file = path(`moved/${NAME}`, TIMINGS);
  const statusAt = (age: number) => {
    utimesSync(file, Date.now() / 1000 - age, Date.now() / 1000 - age);
    return cli(["profile", MODEL, path("moved")]).status;
  };
  expect([statusAt(86_400), statusAt(2)]).toEqual([2, 0]);
});

test("a probe's folder is refused for another model with the same operators", () => {
  probe("own");
  const file = path(`own/${NAME}`, TIMINGS);
  const other = readFileSync(MODEL);
  other.write("BLOCK", other.indexOf("block"));
  path("other.vgf", other);
  for (const words of [
    ["profile", path("other.vgf"), path("own")],
    ["profile", path("other.vgf"), file],
    ["profile", MODEL, path("own"), path("other.vgf"), path("own")],
    ["view", path("other.vgf"), "--timings", path("own"), "-o", path("page.html")],
  ])
    expect(cli(words)).toMatchObject(refusal("another model or build"));
  for (const model of [MODEL, path("own/model.vgf")]) expect(cli(["profile", model, path("own")]).status).toBe(0);
});
