import { expect, test } from "vitest";
import { countVariables, decodeSync, hasSourceText } from "../../src/entry/index.js";
import { shaderModule } from "../support/modules.js";

const moduleOf = (...made: Parameters<typeof shaderModule>) => decodeSync(shaderModule(...made).bytes).modules[0];

test("a variable is held once, and not by OpUndef or DebugInfoNone", () => {
  const records = ["a", "b", "c", "d"].map(
    (name) => `%v${name} = DebugLocalVariable $"${name}" %dFloat %src #2 #0 %dMain #0`,
  );
  const values = ["%va %one", "%va %one", "%vb %nothing", "%vc %none"].map((pair) => `DebugValue ${pair} %expr`);
  const before = countVariables(moduleOf(""));
  const shader = moduleOf(["%nothing = OpUndef %float", ...values].join("\n"), { records: records.join("\n") });
  expect(countVariables(shader)).toEqual({ total: before.total + 4, held: before.held + 1 });
});

test.each([
  ["short text", "code;", true],
  ["long text", "code;\n".repeat(1000), true],
  ["empty text", "", false],
  ["a checksum", "//__CSK_MD5:02a5", false],
])("hasText, given %s", (_, text, expected) => expect(hasSourceText(moduleOf("", { text }))).toBe(expected));
