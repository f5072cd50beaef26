import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { describe, expect, test } from "vitest";
import { strip } from "../../src/entry/write.js";
import { CLI, cli, scratch } from "../support/command.js";
import { vgf } from "../support/containers.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";

const path = scratch();
const graph = graphModule(NAMED);
const { abs, add } = graph.ids;
const model = path("model.spv", graph.bytes);
const bare = path("bare.spv", strip(graph.bytes).bytes);
const two = path("two.vgf", vgf([{ code: graph.bytes }, { code: graph.bytes }]));
const start = (...args: string[]) => spawn(process.execPath, [CLI, ...args]);

const utf16 = (text: string) => Buffer.from(text, "utf16le");
const UNICODE: [string, (text: string) => Buffer][] = [
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16LE", (text) => utf16(`\uFEFF${text}`)],
  ["UTF-16BE", (text) => utf16(`\uFEFF${text}`).swap16()],
];

describe("when standard output is closed", () => {
  test.each([
    [["diff", model, bare], 1],
    [["check", path("bad.spv", graphModule('DebugTensor %900 $"x"').bytes)], 1],
    [["check", model, path("absent")], 2],
    [["coverage", bare, "--min", "50"], 1],
    [["lookup", model, "9999"], 1],
    [["dump", model], 0],
  ])("%j still exits %i", async (args, status) => {
    const child = start(...args);
    child.stdout.destroy();
    expect((await once(child, "exit"))[0]).toBe(status);
  });

  test.each([
    ["lookup", 1],
    ["symbolize", 0],
  ])("%s stops reading an endless input", async (command, status) => {
    const child = start(command, model);
    child.stdout.destroy();
    child.stdin.on("error", () => {}).write("9999\n");
    expect((await once(child, "exit"))[0]).toBe(status);
  });
});

describe("lookup as a co-process", () => {
  test("answers each line before the next is written, whatever it holds", async () => {
    const child = start("lookup", two, "--json");
    const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const replies = [];
    for (const line of ["\n", `${abs}\r`, "\nwhat\n", "  \r\n", "9999\n"]) {
      child.stdin.write(line);
      replies.push(JSON.parse((await answers.next()).value));
    }
    child.stdin.end();
    expect(replies).toMatchObject([null, { error: { code: "which-module" } }, null, null, null]);
    expect([(await answers.next()).done, child.exitCode ?? (await once(child, "exit"))[0]]).toEqual([true, 2]);
  });

  test("takes a blank line for no finding", () =>
    expect(cli(["lookup", model], `\n${abs}\n`)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\n%/) }));

  test.each(UNICODE)("reads %s", (_, encode) => {
    const { stdout } = cli(["lookup", model, "--json"], encode(`${abs}\r\n${add}\r\n`));
    expect(stdout.split("\n").map((line) => line && JSON.parse(line).id)).toEqual([abs, add, ""]);
  });
});

test.each([
  [["dump", path("junk", "not a model")], "wrong-magic"],
  [["check", path("junk")], "wrong-magic"],
  [["lookup", two, abs], "which-module"],
  [["strip", model, "-o", path("absent/out")], "cannot-write"],
  [["dump", model, "--nope"], "usage"],
])("under --json, %j gives its code", (args, code) => {
  const result = cli([...args, "--json"]);
  expect([result.status, result.json().error.code, result.stderr.split("\n").length]).toEqual([2, code, 2]);
});

test("--partial does not blame the right sidecar for a module that is cut short", () => {
  const { bytes, sidecar } = strip(vgf([{ code: inlinedShader().bytes }]));
  const cut = bytes.subarray(0, Buffer.from(bytes).indexOf(Buffer.of(3, 2, 0x23, 7)) + 100);
  expect(cli(["dump", path("cut", cut), "--partial", "--sidecar", path("side", sidecar)])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/cut short.*only to the modules that are whole/),
  });
});

describe("symbolize", () => {
  // In UTF-16, the bytes of Ċ and č include those of a line feed and a carriage return.
  const lines = [`a Ċč %${abs}`, "", `😀 %${add}`];
  const noted = [lines[0], `    ↳ %${abs}: layer net/front/Abs`, "", lines[2], `    ↳ %${add}: layer net/back/Add`, ""];

  test.each(UNICODE)("puts each note under its line in %s, with any line end", (_, encode) => {
    for (const end of ["\n", "\r\n", "\r"])
      expect(cli(["symbolize", model], encode(lines.join(end))).stdout).toBe(noted.join(end));
  });

  test("keeps a line end whole when it arrives in two parts", async () => {
    const child = start("symbolize", model);
    child.stdin.write(`first\r\n%${abs}\r`);
    expect(String(await once(child.stdout, "data"))).toBe("first\r\n");
    const rest = child.stdout.toArray();
    child.stdin.end("\n");
    expect((await rest).join("")).toBe(`%${abs}\r\n${noted[1]}\r\n`);
  });
});

describe("a names file", () => {
  const json = (name: string) =>
    `{"graphs":[{"id":${graph.ids.graph},"name":"g","operations":[{"name":"${name}","ids":[${abs}]}]}]}`;
  const annotate = (names: Uint8Array, output: string) =>
    cli(["annotate", bare, "--names", path("names.json", names), "-o", path(output)]);

  test.each([
    ...UNICODE.map(([name, encode]) => [name, encode(json("café €"))] as const),
    ["UTF-8 with a mark", Buffer.from(`\uFEFF${json("café €")}`)],
  ])("in %s is read", (_, bytes) => {
    expect(annotate(bytes, "named").stderr).toBe("");
    expect(cli(["lookup", path("named"), abs, "--json"]).json()[0].names).toEqual(["café €"]);
  });

  test.each([
    ["UTF-8", Buffer.from(json("caf\xc3\xa9 \xff"), "latin1"), [0xff]],
    ["UTF-8", Buffer.from(json("\xc3\xa9 \xef\xbf!"), "latin1"), [0xef, 0xbf, 0x21]],
    ["Windows-1252", Buffer.from(json("caf\xe9"), "latin1"), [0xe9]],
    ["UTF-16 with no mark", utf16(json("a")), [0]],
    ["UTF-8", Buffer.from(`\xef\xbb\xbf${json("caf\xe9")}`, "latin1"), [0xe9]],
    ["UTF-16LE", utf16(`\uFEFF${json("a\ud801")}`), [0x01, 0xd8]],
  ])("in %s with a bad byte is refused, and the byte is named", (_, bytes, bad) => {
    const { status, stderr } = annotate(bytes, "refused");
    expect([status, existsSync(path("refused"))]).toEqual([2, false]);
    expect(stderr).toMatch(new RegExp(`not UTF-8.*at byte ${bytes.indexOf(Buffer.from(bad))}\\)`));
  });
});
