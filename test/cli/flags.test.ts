import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FLAGS, mayRepeat, parseArguments, spelled } from "../../src/cli/arguments.js";
import { cli, scratch } from "../support/command.js";

const path = scratch();
const WITH_VALUES = Object.keys(FLAGS).filter((flag) => FLAGS[flag][0]);
const BY_POSITION = ["against", "input", "limit"];

test.each(WITH_VALUES)("--%s, given twice, keeps both values or is refused", (flag) => {
  const parse = (...values: string[]) =>
    parseArguments(
      values.flatMap((value) => [`--${spelled(flag)}`, value]),
      [flag],
    ).flags[flag];
  if (BY_POSITION.includes(flag)) expect(parse("a\nb", "c", "a\nb", "a\nb")).toEqual(["a\nb", "c", "a\nb", "a\nb"]);
  else if (mayRepeat(flag)) expect(parse("a\nb", "c", "c")).toEqual(["a\nb", "c"]);
  else {
    expect(() => parse("a", "b")).toThrow(`--${flag} can be given only once`);
    expect(parse("a", "a")).toBe("a");
  }
});

test("two of three runs can be held to one reference", () => {
  const [sound, reference] = ["test/fixtures/runs/sound", "examples/accuracy/activations.npz"];
  const [second, third] = ["second", "third"].map((name) => path(name));
  for (const copy of [second, third]) cpSync(sound, copy, { recursive: true });
  const view = (...words: string[]) => cli(["view", "examples/accuracy/sound.pte", ...words, "-o", path("runs.html")]);
  const pair = (run: string, against: string) => ["--run", run, "--against", against];
  expect(view(...pair(sound, reference), ...pair(second, sound), ...pair(third, reference)).status).toBe(0);
  expect(view(...pair(sound, reference), "--against", reference).status).toBe(0);
  expect(view(...pair(sound, reference), "--against", second).stderr).toContain(
    "one for all the runs, or one for each",
  );
});

test.skipIf(process.platform === "win32")("a path may hold a line feed", () => {
  const store = path("two\nlines");
  expect(cli(["strip", "examples/shade.spv", "-o", path("shipped.spv"), "--store", store]).status).toBe(0);
  expect(cli(["unstrip", path("shipped.spv"), "-o", path("whole.spv"), "--store", store]).status).toBe(0);
  expect(readFileSync(path("whole.spv")).equals(readFileSync("examples/shade.spv"))).toBe(true);
});
