// A probe of what was shipped stripped gives away no more than was asked for.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { probeModel } from "../../src/node/index.js";
import { cli, cliAsync, scratch } from "../support/command.js";
import { beforeEachCall } from "../support/spy-on-files.js";

const path = scratch();
const posix = test.skipIf(process.platform === "win32");
const IMAGE = "examples/accuracy/image.npy";
const full = path("full.pte", readFileSync("examples/accuracy/sound.pte"));
chmodSync(full, 0o600);
const [model, sidecar, store] = [path("shipped.pte", ""), path("side"), path("symbols")];
cli(["strip", full, "-o", model, "--sidecar", sidecar, "--store", store]);
chmodSync(model, 0o644);

test("only a flag puts a stripped shader's source into its probe", async () => {
  const [shader, output] = [path("shade.spv"), path("probed.spv")];
  cli(["strip", "examples/shade.spv", "-o", shader, "--store", store]);
  const words = ["probe", shader, "-o", output, "--nan"];
  const { stderr } = await cliAsync(words, "", { SPIRV_DEBUGINFO_STORE: store });
  expect([readFileSync(output).includes("void main"), stderr]).toEqual([false, expect.stringContaining("--store")]);
  cli([...words, "--store", store]);
  expect(readFileSync(output).includes("void main")).toBe(true);
});

test("a stripped model's probe has no layer or file name in its VGF", () => {
  const { layers } = cli([
    "probe",
    model,
    "-o",
    path("named"),
    "--input",
    IMAGE,
    "--sidecar",
    sidecar,
    "--json",
  ]).json();
  const vgf = readFileSync(path("named/model.vgf"));
  const names = layers.flatMap(({ layer, result }) => [layer, result.replace(".npy", "")]);
  expect(names.length).toBeGreaterThan(10);
  expect(names.filter((name) => !name.startsWith("output") && vgf.includes(name))).toEqual([]);
});

posix.each(["sidecar", "store"])("a model's probe is as private as its %s, also in place of a public one", (flag) => {
  const words = ["probe", model, "-o", path(`by-${flag}`), "--input", IMAGE];
  const othersCanRead = () =>
    ["", ...readdirSync(words[3])].map((name) => !!(statSync(`${words[3]}/${name}`).mode & 0o005));
  cli(words);
  expect(new Set(othersCanRead())).toEqual(new Set([true]));
  expect(cli([...words, `--${flag}`, flag === "store" ? store : sidecar]).status).toBe(0);
  expect(new Set(othersCanRead())).toEqual(new Set([false]));
});

posix("a store that is private only by its folder makes what is written from it private", () => {
  const [closed, shader] = [path("closed"), path("of-closed.spv")];
  mkdirSync(closed, { mode: 0o700 });
  cli(["strip", "examples/shade.spv", "-o", shader, "--store", closed]);
  for (const [command, ...flags] of [["unstrip"], ["view"], ["probe", "--nan"]]) {
    cli([command, shader, "-o", path(`from-${command}`), "--store", closed, ...flags]);
    expect(statSync(path(`from-${command}`)).mode & 0o777).toBe(0o600);
  }
});

posix("a private probe is not written among other people's files", () => {
  path("common/notes.txt", "");
  expect(cli(["probe", model, "-o", path("common"), "--input", IMAGE, "--sidecar", sidecar])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("a folder of its own"),
  });
  expect(existsSync(path("common/probe.json"))).toBe(false);
});

test("a folder that cannot be written to gets a typed error", async () => {
  mkdirSync(path("read-only"));
  await probeModel(model, path("read-only"), { input: [IMAGE] });
  beforeEachCall("rmSync", () => {
    throw Object.assign(new Error("EACCES: permission denied, unlink"), { code: "EACCES" });
  });
  await expect(probeModel(model, path("read-only"), { input: [IMAGE] })).rejects.toMatchObject({
    code: "cannot-write",
    message: expect.stringContaining("permission denied"),
  });
});
