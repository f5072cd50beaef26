import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { oneBlock } from "../../bench/generators.js";
import { CLI, scratch } from "../support/command.js";

const path = scratch();

test("diff keeps no copy of a long variable name for each of its values", { tags: "stress" }, () => {
  const file = path("long.spv", oneBlock(4000, 1, "x".repeat(200_000)));
  const words = ["--max-old-space-size=128", CLI, "diff", file, file];
  expect(execFileSync(process.execPath, words, { encoding: "utf8" })).toContain("no loss");
});
