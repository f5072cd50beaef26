// Quotes and access paths of what glslang compiles. The right text is read from the sources.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { accessAt, decodeSync, type SpirvModule } from "../../src/entry/index.js";
import { scratch } from "../support/command.js";
import { mustRun, spirvOpt } from "../support/tools.js";

const path = scratch();

function compile(source: string, ...flags: string[]): Uint8Array {
  mustRun("glslang", ["-V", ...flags, path("a.comp", source), "-o", path("a.spv")]);
  return readFileSync(path("a.spv"));
}
const open = (bytes: Uint8Array): SpirvModule => decodeSync(bytes).modules[0];

describe.each(["-g", "-gVS"])("#line under %s", (flag) => {
  const statements = ["o *= 1.5;", "o /= 2.5;", "o -= 3.5;"];
  function quotes(directive: string, version = 460): (string | null)[] {
    const head = `#version ${version}\n#extension GL_GOOGLE_cpp_style_line_directive : require\nfloat o;\nvoid main() {`;
    const module = open(compile([head, directive, ...statements, "}"].join("\n"), flag, "-S", "vert"));
    return module.locations
      .filter(({ op }) => /^OpF(Mul|Div|Sub)$/.test(op))
      .map(({ file, line }) => module.sourceLine(file ?? "", line ?? 0));
  }

  test.each(["/* a\rb\rc */", "// doubled\r\r", "// c\r#line 20", "#line 20\r\r", "#line 20\r/* a\rb */"])(
    "a CR with no LF moves no quote: %j",
    (directive) => expect(quotes(directive)).toEqual(statements),
  );

  test.each([
    "#define L 8\n#line L",
    "#line 10 + 2",
    "#define L 1 + 2\n#line 12 - L",
    "/* c */ #line 10",
    "/* c\n*/ # /* d */ line 10 // e",
    "#line 10 /* c\n*/",
    "#line 10\n// continued \\\n#line 9",
    "#define M(line) \\\n#line 9",
    "#li\\\nne 1\\\n0",
    "#line 010",
    "#line 0x10",
    "#line 10 2",
    '#line 10 "a//b.glsl"',
    '#define F "b.glsl"\n#line 2 F',
  ])("%j gives each line's text", (directive) => expect(quotes(directive)).toEqual(statements));

  test("a backslash does not continue a comment before version 420", () =>
    expect(quotes("// ended \\\n#line 8", 330)).toEqual(statements));

  test.each(["#line 2 * 3", "#line __LINE__ + 2", "#define L(x) x\n#line L(6)"])("%j gives no text", (directive) =>
    expect(quotes(directive)).toEqual([null, null, null]),
  );
});

describe("what a store writes", () => {
  const head = `#version 460
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node { int val; };
    layout(binding = 0) buffer B { int n; Node head; mat4 m; int d[]; } b;
    layout(binding = 1) uniform U { int k; Node other; } u;
    shared int s;
    int bump(inout int x) { return ++x; }
    int reset() { b.n = 0; return 1; }`;
  /** Of the store on the last line, with any id as `%`. */
  function written(body: string, isOptimized: boolean): string[] {
    const source = `${head}\nvoid main() { int i = u.k; int j = i;\n${body} }`;
    const bytes = compile(source, "-g");
    const module = open(isOptimized ? spirvOpt(bytes, "-O") : bytes);
    return module.locations
      .filter(({ op, line }) => op === "OpStore" && line === source.split("\n").length)
      .map(({ offset }) => accessAt(module, offset)?.path.replace(/%\d+/, "%") ?? "");
  }

  test.each([
    ["b.d[i++] = 1;", "b.d[%]"],
    ["b.d[i] = j++;", "b.d[i]"],
    ["b.d[i] = bump(j);", "b.d[i]"],
    ["b.d[i] = reset();", "b.d[i]"],
    ["b.d[b.n] = reset();", "b.d[%]"],
    ["b.d[u.k] = reset();", "b.d[u.k]"],
    ["b.m[1][2] = 1;", "b.m[1][2]"],
  ])("in %j is %s", (body, expected) => expect(written(body, false)).toContain(expected));

  test.each([
    ["i = b.n;\nb.d[i] = 1;", "b.d[b.n]"],
    ["i = b.n; b.n = 0;\nb.d[i] = 1;", "b.d[%]"],
    ["i = b.n; atomicAdd(b.n, 1);\nb.d[i] = 1;", "b.d[%]"],
    ["i = s; barrier();\nb.d[i] = 1;", "b.d[%]"],
    ["i = s; while (j-- > 0) {\nb.d[i] = 1; s = j; }", "b.d[%]"],
    ["Node p = b.head; b.head = u.other;\np.val = 1;", "%.val"],
  ])("in %j, optimized, is %s", (body, expected) => expect(written(body, true)).toContain(expected));
});

describe.each(["-g", "-gVS"])("find under %s", (flag) => {
  const stores = (module: SpirvModule, text: string) =>
    module.find(text).flatMap(({ op, offset }) => (op === "OpStore" ? [accessAt(module, offset)?.path] : []));

  test("reaches a buffer reference's members", () => {
    const source = `#version 460
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference) buffer Node;
      layout(buffer_reference) buffer Node { Node next; float val; uint cnt; };
      layout(push_constant) uniform PC { Node head; } pc;
      void main() { pc.head.next.val = 1; Node n = pc.head; n.val = 2; n.cnt = 3; }`;
    const module = open(compile(source, flag));
    const values = ["pc.head.next.val", "n.val"];
    expect(["Node.val", "val", "cnt"].map((text) => stores(module, text))).toEqual([values, values, ["n.cnt"]]);
  });

  test("reaches an HLSL structured buffer's members", () => {
    const source = `struct S { float v; uint k; };
      RWStructuredBuffer<S> rw;
      [numthreads(1, 1, 1)] void main() { rw[2].k = 1; rw[3].v = 1; }`;
    const module = open(compile(source, flag, "-D", "-e", "main"));
    expect(["rw.k", "rw[2].k", "k"].map((text) => stores(module, text))).toEqual(Array(3).fill(["rw[2].k"]));
  });
});
