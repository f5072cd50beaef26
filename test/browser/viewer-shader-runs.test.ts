// What probed shaders did, in the viewer. The results are of real runs, and what they should show is worked out from the sources.

import { cpSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decodeSync } from "../../src/entry/index.js";
import { probeShader } from "../../src/entry/write.js";
import { npy } from "../support/arrays.js";
import { cli, scratch } from "../support/command.js";
import {
  advice,
  BLANK,
  drop,
  eventually,
  facts,
  folder,
  news,
  open,
  options,
  overview,
  page,
  panel,
  rows,
  saved,
  search,
  shoot,
  texts,
  title,
  view,
} from "./page.js";

const path = scratch();
const RUNS = "test/fixtures/runs";
const [SHADER, COUNTS, LOG] = ["spv", "counts", "log"].map((kind) => `${RUNS}/shade.${kind}`);
const gutter = async (text: string) =>
  (await texts(rows("Source").filter({ hasText: text }).locator(".gutter > *"))).join(" ").trim();
/** A run in which no line did. */
const idleCounts = () => readFileSync(COUNTS).fill(0, 8);

describe("a shader's run", () => {
  test.each(["given", "dropped"])("shows executions and where NaNs began, when it is %s", async (how) => {
    if (how === "given") await open(saved(path("shade.html"), SHADER, "--run", COUNTS, "--run", LOG));
    else {
      await open(BLANK);
      await drop(COUNTS, ["output.txt", readFileSync(LOG)]);
      await drop(SHADER);
    }
    // Eight threads run three lamps each, and thread 0 divides 0 by 0 for all three.
    expect(await Promise.all(["float radius =", "for (", "total +=", "distance / radius"].map(gutter))).toEqual([
      "11 8×",
      "13 32×",
      "14 24×",
      "6 24× NaN",
    ]);
    expect([await title(), await facts("Reports")]).toEqual([
      expect.stringContaining("OpFDiv"),
      [
        expect.stringMatching(/^NaN at shade.comp:6, 3 times. First in invocation 0,0,0/),
        expect.stringMatching(/^infinity at shade.comp:6, 3 times/),
      ],
    ]);
    await shoot("shader-run");
  });

  test.each(["given", "dropped"])("is read from a gzipped log that is %s", async (how) => {
    const log = path("output.log.gz", gzipSync(readFileSync(LOG)));
    await view(SHADER, ...(how === "given" ? ["--run", log] : []));
    if (how === "dropped") await drop(log);
    expect([await gutter("distance / radius"), await news()]).toEqual(["6 NaN", ""]);
  });

  test.each(["given", "dropped"])("is read from gzipped counts that are %s", async (how) => {
    const counts = path("buffer-1.bin.gz", gzipSync(readFileSync(COUNTS)));
    await view(SHADER, ...(how === "given" ? ["--run", counts] : []));
    if (how === "dropped") await drop(counts);
    expect([await gutter("distance / radius"), await news()]).toEqual(["6 24×", ""]);
  });

  test("marks the lines that never ran", async () => {
    await view(SHADER, "--run", path("none.bin", idleCounts()));
    expect([await gutter("total +="), (await facts("Never ran"))[0]]).toEqual(["14 0×", "shade.comp:6"]);
    expect(await texts(rows("Source", ".unrun"))).toContainEqual(expect.stringContaining("total +="));
    await shoot("shader-unrun");
  });

  test("is not shown on another module", async () => {
    await view("examples/shade.spv");
    await drop(COUNTS, LOG);
    expect((await news()).match(/from a probe that is not open/g)).toHaveLength(2);
    expect(await gutter("total +=")).toBe("14");
  });

  test("has an overview one click away, with its findings and busiest lines, and a legend", async () => {
    await view(SHADER, "--run", COUNTS, "--run", LOG);
    await overview();
    expect([await facts("Findings"), (await facts("Busiest lines"))[0]]).toEqual([
      [
        expect.stringMatching(/^NaN at shade.comp:6, 3 times/),
        expect.stringMatching(/^infinity at shade.comp:6, 3 times/),
      ],
      "32× shade.comp:13",
    ]);
    expect(await texts(page.getByRole("note", { name: "Legend" }).locator("> *"))).toEqual([
      "times run: 0 32×",
      "NaN a NaN began here",
    ]);
    const heat = (text: string) =>
      rows("Source")
        .filter({ hasText: text })
        .evaluate((row) => row.style.getPropertyValue("--busy"));
    expect(await Promise.all(["for (", "total +=", "float radius ="].map(heat))).toEqual(["100%", "75%", "25%"]);
    await shoot("shader-overview");
    await panel().getByRole("link", { name: "NaN at shade.comp:6" }).click();
    expect(await title()).toContain("OpFDiv");
  });

  test("lists the shader's own instructions, and not the probe's", async () => {
    await view(SHADER, "--run", COUNTS);
    const count = async (op: string) => Number(/of (\d+)/.exec(await search(op))?.[1] ?? 0);
    const original = new Uint32Array(Uint8Array.from(readFileSync("examples/shade.spv")).buffer);
    const opcodes: number[] = [];
    for (let at = 5; at < original.length; at += original[at] >>> 16) opcodes.push(original[at] & 0xffff);
    for (const [op, opcode] of Object.entries({
      OpFunctionCall: 57,
      OpFunctionEnd: 56,
      OpStore: 62,
      OpLoad: 61,
      OpAtomicIAdd: 234,
    }))
      expect(await count(op), op).toBe(opcodes.filter((each) => each === opcode).length);
  });

  test("a buffer of zeros beside a log is no result, and is said to be none", async () => {
    await view(SHADER, "--run", path("zeros.bin", new Uint8Array(256)), "--run", LOG);
    expect([await advice(), await gutter("distance / radius"), await rows("Source", ".unrun").count()]).toEqual([
      expect.stringContaining("In zeros.bin, the counts are all zeros"),
      "6 NaN",
      0,
    ]);
    await shoot("shader-zeros");
  });

  test("an array is counts only if it holds them", async () => {
    await view(SHADER);
    await drop(["image.npy", npy("<f4", [64], new Array(64).fill(0))], `${RUNS}/sound/layer-000-stem.npy`);
    expect([
      (await news()).match(/is one array, and not a probe's counts/g)?.length,
      await page.locator("#files").innerText(),
    ]).toEqual([2, "1 file"]);
    await drop(["counts.npy", npy("|u1", [256], readFileSync(COUNTS))]);
    expect(await gutter("total +=")).toBe("14 24×");
  });

  test("results that a saved page cannot use are warned of at once", () => {
    const save = (shader: string, results: string) =>
      cli(["view", shader, "--run", results, "-o", path("doubt.html")]).stderr;
    expect([
      save("examples/shade.spv", LOG),
      save(SHADER, path("none.bin", new Uint8Array(256))),
      save(SHADER, COUNTS),
    ]).toEqual([expect.stringContaining("a probe that is not open"), expect.stringContaining("all zeros"), ""]);
  });

  test("a log with no report is no all-clear", async () => {
    await view(SHADER);
    await drop(["quiet.log", "all done\n"]);
    expect(await news()).toContain("no report arrived");
  });
});

describe("files of one name", () => {
  const fileNames = async () =>
    (await page.locator("#file-list .grow").allTextContents()).map((text) => text.split(" counts of")[0]);

  test("that the command gives are all counted, as profile counts them, and shown with their folders", async () => {
    const buffers = [
      path("a/buffer-1.bin", readFileSync(COUNTS)),
      path("b/buffer-1.bin", readFileSync(COUNTS)),
      path("c/buffer-1.bin", idleCounts()),
    ];
    await view(SHADER, ...buffers.flatMap((each) => ["--run", each]));
    expect([await gutter("total +="), (await fileNames()).slice(1)]).toEqual([
      "14 48×",
      ["a/buffer-1.bin", "b/buffer-1.bin", "c/buffer-1.bin"],
    ]);
    expect(cli(["profile", SHADER, ...buffers]).stdout).toMatch(/48 +shade.comp:14/);
  });

  test("that are dropped are both kept, and the same file counts once", async () => {
    await view(SHADER);
    await drop(["buffer-1.bin", readFileSync(COUNTS)]);
    await drop(["buffer-1.bin", idleCounts()]);
    expect([await gutter("total +="), (await fileNames()).slice(1)]).toEqual([
      "14 24×",
      ["buffer-1.bin", "buffer-1.bin (2)"],
    ]);
    await drop(["buffer-1.bin", readFileSync(COUNTS)]);
    expect([await gutter("total +="), await news()]).toEqual(["14 24×", expect.stringContaining("open already")]);
    await page.getByRole("button", { name: "It is another run" }).click();
    await eventually(() => gutter("total +=")).toBe("14 48×");
  });

  test("a foreign log leaves the good one", async () => {
    await view(SHADER, "--run", LOG);
    await drop(["shade.log", readFileSync(LOG, "utf8").replaceAll(/probe [\da-f]{8}/g, "probe 0badf00d")]);
    expect([await gutter("distance / radius"), await news()]).toEqual([
      "6 NaN",
      expect.stringMatching(/shade.log \(2\): .* not open/),
    ]);
    await drop(LOG);
    expect(await facts("Reports")).toContainEqual(expect.stringContaining("NaN at shade.comp:6, 3 times"));
  });
});

describe("a probed program's folder", () => {
  const PROGRAM = `${RUNS}/program`;

  test.each(["served", "saved", "dropped"])("opens at its NaN with all its shaders, when it is %s", async (how) => {
    if (how === "served") await view(PROGRAM);
    else await open(how === "saved" ? saved(path("program.html"), PROGRAM) : BLANK);
    if (how === "dropped") await drop(...folder(PROGRAM));
    await eventually(title).toContain("OpFDiv");
    expect([await options("Module or graph"), await gutter("distance / radius"), await news()]).toEqual([
      [expect.stringMatching(/^clamp.comp/), expect.stringMatching(/^shade.comp/)],
      "6 24× NaN",
      "",
    ]);
    await overview();
    expect([await facts("Program: program"), await facts("Shaders")]).toEqual([
      [expect.stringMatching(/^probed 2 of 2 shaders .* 1 finding/)],
      [expect.stringMatching(/^clamp.comp.* ran$/), expect.stringMatching(/^shade.comp.* 1 finding$/)],
    ]);
    await panel()
      .getByRole("link", { name: /^clamp.comp/ })
      .click();
    // No thread's index is over 100.
    expect([await gutter("if (value"), await gutter("value = 100"), await facts("Findings in other shaders")]).toEqual([
      "6 8×",
      "7 0×",
      [expect.stringContaining("NaN at shade.comp:6, 3 times")],
    ]);
    await shoot("program");
    expect(await search("OpFunctionCall")).toBe("No match");
  });

  test("is added to another, as profile adds it", async () => {
    await open(BLANK);
    await drop(...folder(PROGRAM, "monday/run"));
    await drop(...folder(PROGRAM, "tuesday/run"));
    expect([(await options("Module or graph")).length, await gutter("distance / radius")]).toEqual([2, "6 48× NaN"]);
  });

  test.each(["before", "after"])("counts once if its files are dropped without it, %s it", async (order) => {
    const loose = folder(PROGRAM).map(([name]) => `${PROGRAM}/${basename(name)}`);
    const drops = [loose, folder(PROGRAM, "monday")];
    await open(BLANK);
    for (const files of order === "before" ? drops : drops.reverse()) await drop(...files);
    expect([await gutter("distance / radius"), await news()]).toEqual([
      "6 24× NaN",
      expect.stringContaining("counts once"),
    ]);
  });

  test("shows no counts without their NaNs if its files are dropped one by one", async () => {
    await open(BLANK);
    const files = folder(PROGRAM).map(([name]) => `${PROGRAM}/${basename(name)}`);
    for (const ending of [".json", ".spv", ".bin"]) await drop(...files.filter((name) => name.endsWith(ending)));
    expect(await news()).toContain("program.json was not dropped with it");
    expect((await texts(rows("Source"))).join()).not.toContain("×");
  });

  /** The fixture's folder, with another manifest. */
  function changed(as: string, change: (manifest) => object) {
    cpSync(PROGRAM, path(as), { recursive: true });
    path(`${as}/program.json`, JSON.stringify(change(JSON.parse(readFileSync(`${PROGRAM}/program.json`, "utf8")))));
    return path(as);
  }

  test("keeps a NaN that only another run ignores, and is added to a run that was probed in another way", async () => {
    const other = changed("ignoring", (manifest) => {
      const { bytes } = probeShader(decodeSync(readFileSync("examples/shade.spv")).modules[0], { nan: true });
      path("ignoring/00000000.spv", bytes);
      const shaders = [{ ...manifest.shaders[1], tag: "00000000", module: "00000000.spv", counts: null }];
      return { ...manifest, shaders, ignored: [{ file: "shade.comp", line: 6 }] };
    });
    await view(other, PROGRAM);
    expect([await options("Module or graph"), await gutter("distance / radius"), await facts("Reports")]).toEqual([
      ["shade.comp (GLCompute)", "clamp.comp (GLCompute)"],
      "6 24× NaN",
      [expect.stringContaining("6, 3 times. "), expect.stringContaining("6, 3 times, ignored. ")],
    ]);
    // It has no counter, so only the probe's mark tells its instructions apart.
    expect(await search("OpFunctionCall")).toBe("No match");
  });

  test("keeps the place when a shader is edited and the program is run again", async () => {
    await view(changed("daily", (manifest) => manifest));
    await page.getByLabel("Module or graph").selectOption("clamp.comp (GLCompute)");
    await rows("Source").filter({ hasText: "if (value" }).click();
    changed("daily", (manifest) => {
      const [clamp, shade] = manifest.shaders;
      return { ...manifest, shaders: [{ ...clamp, label: "clamp.comp (GLCompute, 0badf00d)", counts: null }, shade] };
    });
    await eventually(() => gutter("if (value")).toBe("6");
    expect(await title()).toBe("clamp.comp:6");
  });

  test("that is incomplete or damaged says so, and a served page follows it", async () => {
    await open(BLANK);
    await drop(...folder(PROGRAM).filter(([name]) => !name.endsWith(".bin")));
    expect(await news()).toContain("drop the whole folder");
    await drop(["program.json", '{"format": "spirv-debuginfo program", "version": 1, "shaders": [{}]}']);
    expect(await news()).toContain("is damaged");
    cpSync(PROGRAM, path("live"), { recursive: true });
    await view(path("live"));
    const manifest = JSON.parse(readFileSync(path("live/program.json"), "utf8"));
    path("live/program.json", JSON.stringify({ ...manifest, shaders: manifest.shaders.slice(0, 1) }));
    await eventually(() => page.locator("#title").innerText()).toContain("clamp.comp");
  });
});
