// A file on the disk is quoted or embedded only if it may be the one that was compiled.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { assemble } from "../support/builder.js";
import { cli, scratch } from "../support/command.js";
import { line, shaderModule } from "../support/modules.js";

const path = scratch();
const TEXT = "first\nsecond\nthird\n";
const MD5 = createHash("md5").update(TEXT).digest("hex");

function compiled(file: string, { checksum = "", other = "" } = {}) {
  return assemble(`
    OpCapability 1
    %dbg = OpExtInstImport "OpenCL.DebugInfo.100"
    OpMemoryModel 0 1
    STRINGS
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %src = DebugSource $"${file}" ${checksum && `$"//__CSK_MD5:${checksum}"`}
    ${other && `DebugSource $"${other}"`}
    %main = OpFunction %void 0 %fn
    OpLabel
    OpLine $"${file}" 2 0
    OpReturn
    OpFunctionEnd`).bytes;
}

let runs = 0;
/** `age` is how many seconds older than the module the files are. */
function run(module: Uint8Array, files: Record<string, string>, age = 60, place = "main.comp:2") {
  const root = `run-${runs++}`;
  const [file, output] = [path(`${root}.spv`, module), path(`${root}.out`)];
  const time = Date.now() / 1000 - age;
  for (const [name, text] of Object.entries(files)) utimesSync(path(`${root}/${name}`, text), time, time);
  const { stdout, stderr } = cli(["find", file, place, "--source-root", path(root)]);
  cli(["sources", file, "--embed", "--source-root", path(root), "-o", output]);
  return {
    quote: /\| (.*)/.exec(stdout)?.[1],
    isEmbedded: existsSync(output) && readFileSync(output, "latin1").includes("second"),
    stderr,
  };
}
const warning = (text: string) => expect.stringContaining(text);

describe("with a checksum", () => {
  const module = compiled("/ci/main.comp", { checksum: MD5 });

  test("the same text is used, however new it is", () =>
    expect(run(module, { "main.comp": TEXT }, -60)).toEqual({ quote: "second", isEmbedded: true, stderr: "" }));

  test("a changed file is neither quoted nor embedded", () =>
    expect(run(module, { "main.comp": `new\n${TEXT}` })).toEqual({
      quote: undefined,
      isEmbedded: false,
      stderr: warning("MD5"),
    }));

  test("the file that has it wins over a better name", () =>
    expect(run(module, { "ci/main.comp": "a\nb\nc", "main.comp": TEXT }).quote).toBe("second"));
});

describe("with none", () => {
  test.each([
    ["post/main.comp", 60, ""],
    ["post/main.comp", -60, warning("is newer than the module")],
    ["main.comp", 60, warning("their folders differ")],
  ])("%s, older by %i s, is quoted", (name, age, stderr) =>
    expect(run(compiled("post/main.comp"), { [name]: TEXT }, age)).toMatchObject({ quote: "second", stderr }),
  );

  test("a file whose variables are on other lines is another text, however old it is", () => {
    const names = ["first", "second", "third", "fourth"];
    const records = names.map((name, at) => `DebugLocalVariable $"${name}" %dFloat %lib #${at + 1} #1 %dHelper #0`);
    const { bytes } = shaderModule(`${line(2, "%lib")}\n%sum = OpFAdd %float %one %one`, {
      records: records.join("\n"),
    });
    const quoteIn = (text: string) => run(bytes, { "lib/util.glsl": text }, 60, "util.glsl:2").quote;
    expect([names.join("\n"), `// new\n${names.join("\n")}`].map(quoteIn)).toEqual(["second", undefined]);
  });

  test("a file that may be either of two is neither", () =>
    expect(run(compiled("post/main.comp", { other: "sky/main.comp" }), { "main.comp": TEXT })).toMatchObject({
      quote: undefined,
      isEmbedded: false,
    }));
});
