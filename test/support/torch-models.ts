// What an export of test/toolchains/python/models.py must answer, read from that file's text.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { decode, parseName } from "../../src/entry/index.js";
import { describeLocation, ownFrame } from "../../src/entry/reports.js";
import { chunked } from "./streams.js";

const TEXT = readFileSync("test/toolchains/python/models.py", "utf8").split("\n");

export function lineOf(statement: string): number {
  const lines = TEXT.flatMap((text, at) => (text.trim() === statement ? [at + 1] : []));
  expect(lines, statement).toHaveLength(1);
  return lines[0];
}

/** An operator type, the module path that must have one (null for the root module), and the statement behind it. */
type Expected = [op: string, path: string | null, statement: string];

const SMALL: Expected[] = [
  ["CONV2D", "stem", "x = self.stem(image)"],
  ["CONV2D", "blocks.0.conv", "y = self.conv(x)"],
  ["CONV2D", "blocks.1.conv", "y = self.conv(x)"],
  ["ADD", "blocks.0", "return x + y"],
  ["ADD", "blocks.1", "return x + y"],
  ["MAX_POOL2D", "pool", "x = self.pool(x)"],
  ["CONV2D", "head", "return self.head(x)"],
];

export const EXPECTED: Record<string, Expected[]> = {
  small: [
    ...SMALL,
    ["TANH", null, "x = torch.tanh(x)"],
    ["CLAMP", "blocks.0.act", "y = self.act(y)"],
    ["CLAMP", "blocks.1.act", "y = self.act(y)"],
  ],
  "small-int8": SMALL,
  transformer: [
    ["RSQRT", "norm", "normed = self.norm(tokens)"],
    ["CONV2D", "attention.query", "queries = self.query(x)"],
    ["CONV2D", "attention.key", "keys = self.key(x)"],
    ["CONV2D", "attention.value", "values = self.value(x)"],
    ["MATMUL", "attention", "scores = queries @ keys.transpose(-2, -1)"],
    ["EXP", "attention", "weights = torch.softmax(scores * 0.25, dim=-1)"],
    ["MATMUL", "attention", "return weights @ values"],
    ["ADD", null, "mixed = tokens + self.attention(normed)"],
    ["CONV2D", "mlp.0", "return mixed + self.mlp(mixed)"],
    ["ERF", "mlp.1", "return mixed + self.mlp(mixed)"],
    ["ADD", null, "return mixed + self.mlp(mixed)"],
  ],
};

export async function streamedThroughWasm(file: string) {
  const model = await decode(chunked(readFileSync(file), 4096, 1, 333), { engine: "wasm" });
  expect(model).toMatchObject({ container: "pte", engine: "wasm", modules: { length: 1 } });
  expect(model.modules[0].diagnostics).toEqual([]);
  return model.modules[0];
}

/** Each expected operator is found from its line and from its path, and every other resolves to one of those lines. */
export async function expectAnswersBothWays(file: string, expected: Expected[]) {
  const module = await streamedThroughWasm(file);
  for (const [op, path, statement] of expected) {
    const line = lineOf(statement);
    const matches = module
      .find(`models.py:${line}`)
      .filter(
        (each) =>
          each.op === op &&
          ownFrame(each).line === line &&
          (path === null ? /^(tosa|aten)_/.test(each.layer ?? "") : each.layer === path),
      );
    expect(matches, `${op} of ${statement}`).toHaveLength(1);
    expect(module.find(path ?? matches[0].layer ?? "")).toContainEqual(module.lookup(matches[0].id ?? 0));
  }

  const lines = expected.map(([, , statement]) => lineOf(statement));
  for (const { id, op, names } of module.graphs[0].operations) {
    const location = module.lookup(id);
    if (!location) throw new Error(`no %${id}`);
    const text = describeLocation(location).join("\n");
    expect(text).not.toMatch(/[{}]|site-packages/);
    if (names[0].includes("models.py")) {
      expect(ownFrame(location).file).toBe("models.py");
      expect(lines, `%${id} ${op}`).toContain(ownFrame(location).line);
    } else {
      expect(location).toMatchObject({ file: null, line: null, callers: [] });
      expect(parseName(names[0]).parts).toMatchObject([{ stack: [], passes: { 0: {} } }]);
      expect(text).toContain("made by the pass");
    }
  }
}
