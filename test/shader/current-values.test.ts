import { expect, test } from "vitest";
import { currentVariables, decodeSync } from "../../src/entry/index.js";
import { shaderModule } from "../support/modules.js";

const RECORDS = `
  %bool = OpTypeBool
  %yes = OpConstantTrue %bool
  %gone = OpUndef %float
  %x = DebugLocalVariable $"x" %dFloat %src #1 #1 %dMain #0
  %y = DebugLocalVariable $"y" %dFloat %lib #1 #1 %dHelper #0
  %first = DebugInlinedAt #7 %dMain
  %second = DebugInlinedAt #8 %dMain`;
const value = (name: string) => `%${name} = OpFNegate %float %one`;
const give = (variable: string, name: string, index = "") => `DebugValue %${variable} %${name} %expr ${index}`;
const block = (name: string) => `%${name} = OpLabel\nDebugScope %dMain`;

/** What holds a variable at the instruction %here, as `path=name`. */
function current(variable: string, ...body: string[]): string[] {
  const { bytes, ids, offsets } = shaderModule(["DebugScope %dMain", ...body].join("\n"), { records: RECORDS });
  const names = new Map(Object.entries(ids).map(([name, id]) => [id, name]));
  const found = currentVariables(decodeSync(bytes).modules[0], offsets.here).find(({ name }) => name === variable);
  return found?.current.map(({ path, id }) => `${path}=${names.get(id)}`) ?? ["out of scope"];
}

const HERE = value("here");
const setX = (name: string) => `${value(name)}\n${give("x", name)}`;
const branches = (left: string, right: string) =>
  [
    "OpBranchConditional %yes %left %right",
    block("left"),
    left,
    "OpBranch %join",
    block("right"),
    right,
    "OpBranch %join",
    block("join"),
  ].join("\n");
const loop = (head: string, body: string) =>
  [
    "OpBranch %head",
    block("head"),
    head,
    "OpBranchConditional %yes %body %exit",
    block("body"),
    body,
    "OpBranch %head",
    block("exit"),
  ].join("\n");

test.each([
  ["the last value before it", [setX("a"), setX("b"), HERE, setX("c")], ["x=b"]],
  ["nothing before the first", [HERE, setX("a")], []],
  ["a value that both branches leave alone", [setX("a"), branches("", ""), HERE], ["x=a"]],
  ["nothing where one branch changes it", [setX("a"), branches(setX("b"), ""), HERE], []],
  ["nothing where only one branch sets it", [branches(setX("b"), ""), HERE], []],
  ["the earlier value in the other branch", [setX("a"), branches(setX("b"), HERE)], ["x=a"]],
  ["a value that both branches give", [value("a"), branches(give("x", "a"), give("x", "a")), HERE], ["x=a"]],
  ["nothing at the head of a loop that changes it", [setX("a"), loop(HERE, setX("b"))], []],
  ["the loop's own value after it", [setX("a"), loop(setX("phi"), setX("b")), HERE], ["x=phi"]],
  ["a value that a loop leaves alone", [setX("a"), loop("", HERE)], ["x=a"]],
  [
    "a value that only unreachable code changes",
    [setX("a"), "OpBranch %next", block("dead"), setX("b"), "OpBranch %next", block("next"), HERE],
    ["x=a"],
  ],
  ["nothing after an OpUndef", [setX("a"), give("x", "gone"), HERE], []],
  ["nothing after a DebugInfoNone", [setX("a"), give("x", "none"), HERE], []],
  [
    "its declared memory, whatever is stored there",
    ["%cell = OpVariable %ptr 7", "DebugDeclare %x %cell %expr", setX("a"), HERE],
    ["x=cell"],
  ],
])("a variable is held by %s", (_, body, expected) => expect(current("x", ...body)).toEqual(expected));

test("members are followed one by one", () => {
  const values = ["a", "b", "c"].map(value);
  expect(
    current("foo", ...values, give("foo", "a", "#0"), give("foo", "b", "#2 #1"), give("foo", "c", "#0"), HERE),
  ).toEqual(["foo.a=c", "foo.w[1]=b"]);
  expect(current("foo", ...values, give("foo", "a", "#0"), give("foo", "b"), HERE)).toEqual(["foo=b"]);
  expect(current("foo", ...values, give("foo", "b"), give("foo", "a", "#0"), HERE)).toEqual(["foo=b", "foo.a=a"]);
  expect(current("foo", ...values, give("foo", "b"), branches(give("foo", "a", "#0"), ""), HERE)).toEqual([]);
});

test("each inlined copy has its own", () => {
  const firstCopy = ["DebugScope %dHelper %first", value("a"), give("y", "a"), "DebugScope %dHelper %second"];
  expect(current("y", ...firstCopy, HERE)).toEqual([]);
  expect(current("y", ...firstCopy, value("b"), give("y", "b"), HERE)).toEqual(["y=b"]);
  expect(current("y", ...firstCopy, value("b"), give("y", "b"), "DebugScope %dHelper %first", HERE)).toEqual(["y=a"]);
});

test("a piece that is an OpUndef is marked", () => {
  const { bytes, ids } = shaderModule(give("x", "gone"), { records: RECORDS });
  expect(decodeSync(bytes).modules[0].variables[1].pieces).toEqual([{ path: "x", id: ids.gone, optimizedOut: true }]);
});
