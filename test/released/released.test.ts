import { expect, test } from "vitest";
import { CLI, scratch } from "../support/command.js";
import { tool } from "../support/tools.js";

const path = scratch();

test("a program written against the released API runs unchanged", () =>
  expect(tool(process.execPath, ["test/released/program.js", CLI, path("")]).log).toBe("all held\n"));
