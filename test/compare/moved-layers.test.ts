// Runs of a model whose source lines have moved since the reference was made.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { keyedAsIn } from "../../src/jobs/compare/moved-layers.js";
import { cli, scratch } from "../support/command.js";
import { madeUpRun } from "../support/made-up-runs.js";

const path = scratch();

/** A run whose manifest's text has been edited. */
function run(name: string, edit = (text: string) => text, isWrong?: (layer: string) => boolean) {
  madeUpRun(path(name), [], isWrong);
  path(`${name}/probe.json`, edit(readFileSync(path(`${name}/probe.json`), "utf8")));
  return path(name);
}

test("the wrong layer is named though every line has moved", () => {
  const moved = (text: string) => text.replace(/tiny_net\.py:(\d+)/g, (_, line) => `tiny_net.py:${Number(line) + 1}`);
  const today = run("moved", moved, (layer) => layer.startsWith("tiny/head"));
  const { verdict, first, rows } = cli(["compare", today, run("good"), "--json"]).json();
  expect([verdict, first.layer]).toEqual(["wrong", "tiny/head/Pool"]);
  expect(rows.filter(({ reference }) => reference === null)).toEqual([]);
});

test("a run whose output has no match is not checked, and the layers that were left out are named", () => {
  const renamed = run("renamed", (text) => text.replaceAll("tiny/head", "tiny/top"));
  const { status, json } = cli(["compare", renamed, run("good"), "--json"]);
  expect([status, json().verdict, json().caveats]).toEqual([
    2,
    "unchecked",
    [expect.stringMatching(/: tiny\/top\/Pool, tiny\/top\/Logits\.$/)],
  ]);
});

test.each([
  ["a bare name", ["a;n.py:2:1"], ["a"], ["a"]],
  ["namesakes, in order", ["a;n.py:2:1", "a;n.py:3:1"], ["a;n.py:1:1", "a;n.py:2:1"], ["a;n.py:1:1", "a;n.py:2:1"]],
  ["namesakes of which one is missing", ["a;n.py:2:1", "a;n.py:3:1"], ["a"], ["a;n.py:2:1", "a;n.py:3:1"]],
  ["a module's calls", ["fc", "fc@1"], ["fc@1", ""], ["fc", "fc@1"]],
  ["a place with no name", ["n.py:2:1"], ["n.py:3:1"], ["n.py:2:1"]],
])("keys: %s", (_, ours, theirs, expected) => {
  const taps = ours.map((key) => ({ key }));
  expect(keyedAsIn(theirs, taps as never).map(({ key }) => key)).toEqual(expected);
});
