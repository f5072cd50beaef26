// Code scanning shows a result only if its URI is a file's path from the repository's root.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, scratch } from "../support/command.js";
import { line, shaderModule } from "../support/modules.js";

const path = scratch();
const textOf = (name: string) => `#version 450\n// ${name}\nvoid main() {}\n`;
path("repo/.git/HEAD", "");
for (const name of ["sky/main.comp", "sea/main.comp", "shaders/post/blur.frag", "common/util.glsl", "top.glsl"])
  path(`repo/${name}`, textOf(name));

let count = 0;
/** Where `check` places a fault on line 3 of each source, when it is run in a folder of the repository. */
function placesOf(sources: [recorded: string, text?: string][], folder = "") {
  const build = path(`repo/build-${count++}`);
  for (const [at, [name, text]] of sources.entries()) {
    const records = `%far = DebugSource $${JSON.stringify(name)} ${text ? `$${JSON.stringify(text)}` : ""}`;
    path(
      `repo/build-${count - 1}/${at}.spv`,
      shaderModule(`${line(3, "%far")}\nDebugValue %foo %900 %expr`, { records }).bytes,
    );
  }
  const words = [CLI, "check", build, "--format", "sarif"];
  const { stdout } = spawnSync(process.execPath, words, { cwd: path(`repo/${folder}`), encoding: "utf8" });
  return JSON.parse(stdout)
    .runs[0].results.filter(({ ruleId }) => ruleId === "undefined-id")
    .map(({ locations: [{ physicalLocation: at }] }) =>
      [at.artifactLocation.uri, at.region?.startLine].join(" ").trim(),
    );
}

test("a source that was compiled in a subfolder, or on another machine, is found in the repository", () => {
  const names = ["post/blur.frag", "../../common/util.glsl", "C:\\ci\\work\\sky\\main.comp"];
  for (const folder of ["", "sea"])
    expect(
      placesOf(
        names.map((name) => [name]),
        folder,
      ),
    ).toEqual(["shaders/post/blur.frag 3", "common/util.glsl 3", "sky/main.comp 3"]);
});

test("sources of one name are told apart by their text, and with none the result is at the module", () => {
  expect(placesOf(["sky", "sea"].map((name) => ["./main.comp", textOf(`${name}/main.comp`)]))).toEqual([
    "sky/main.comp 3",
    "sea/main.comp 3",
  ]);
  expect(placesOf([["./main.comp"], ["/usr/include/top.glsl"]])).toEqual(
    [0, 1].map((at) => `build-${count - 1}/${at}.spv`),
  );
});

test("and so is one of two sources that have the same name and text", () => {
  for (const folder of ["left", "right"]) path(`repo/${folder}/twin.comp`, textOf("twin"));
  expect(placesOf([["twin.comp", textOf("twin")]])).toEqual([`build-${count - 1}/0.spv`]);
});

test("a URI has only what RFC 3986 allows", () => {
  const name = 'a <b> "c" [d] {e} ^f|g`h #é?%.glsl';
  const [uri] = placesOf([[name]])[0].split(" ");
  expect(uri).toMatch(/^([\w.~!$&'()*+,;=@/-]|%[\dA-F]{2})+$/);
  expect(decodeURIComponent(uri)).toBe(name);
});

test("the example workflow can upload from a private repository", () => {
  const workflow = readFileSync("examples/symbols-workflow.yml", "utf8");
  for (const needed of ["actions: read", "security-events: write", "upload-sarif@v4"])
    expect(workflow).toContain(needed);
});
