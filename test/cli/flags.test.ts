import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FLAGS, mayRepeat, parseArguments, spelled } from "../../src/cli/arguments.js";
import { cli, scratch } from "../support/command.js";

const path = scratch();
const WITH_VALUES = Object.keys(FLAGS).filter((flag) => FLAGS[flag][0]);

test.each(WITH_VALUES)("--%s, given twice, keeps both values or is refused", (flag) => {
  const parse = (...values: string[]) =>
    parseArguments(
      values.flatMap((value) => [`--${spelled(flag)}`, value]),
      [flag],
    ).flags[flag];
  if (mayRepeat(flag)) expect(parse("a\nb", "c", "c")).toEqual(["a\nb", "c"]);
  else {
    expect(() => parse("a", "b")).toThrow(`--${flag} can be given only once`);
    expect(parse("a", "a")).toBe("a");
  }
});

test.skipIf(process.platform === "win32")("a path may hold a line feed", () => {
  const store = path("two\nlines");
  expect(cli(["strip", "examples/shade.spv", "-o", path("shipped.spv"), "--store", store]).status).toBe(0);
  expect(cli(["unstrip", path("shipped.spv"), "-o", path("whole.spv"), "--store", store]).status).toBe(0);
  expect(readFileSync(path("whole.spv")).equals(readFileSync("examples/shade.spv"))).toBe(true);
});
