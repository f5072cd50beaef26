// Logs, timings and counts as a CI keeps them, and as a shell's patterns name them.
import { readFileSync, utimesSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";

const path = scratch();
const TINY = "examples/tiny-net.vgf";
const [SHADER, COUNTS, LOG] = ["spv", "counts", "log"].map((kind) => `test/fixtures/runs/shade.${kind}`);
const CSV = "id,time_ms\n59,1.5\n61,2";

test("gzipped timings are read, and ones that are cut short are refused", () => {
  expect(cli(["profile", TINY, path("t.csv.gz", gzipSync(CSV)), "--json"]).json().total).toBe(3.5);
  const cut = path("cut.csv.gz", gzipSync(CSV).subarray(0, 20));
  expect(cli(["profile", TINY, cut, "--json"]).json().error.code).toBe("truncated");
});

test("a folder's gzipped timings are read, once if the plain file was kept too", () => {
  const total = () => cli(["profile", TINY, path("kept"), "--json"]).json().total;
  path("kept/t.csv.gz", gzipSync(CSV));
  expect(total()).toBe(3.5);
  path("kept/t.csv", CSV);
  expect(total()).toBe(3.5);
});

test("timings by id or offset get a warning if the module was built after them, and those by name do not", () => {
  const model = path("rebuilt.vgf", readFileSync(TINY));
  const aged = (name: string, text: string, seconds: number) => {
    const then = Date.now() / 1000 - seconds;
    utimesSync(path(name, text), then, then);
    return path(name);
  };
  const warning = expect.stringContaining("older than the module");
  const [old, fresh] = [aged("monday/t.csv", CSV, 600), aged("fresh.csv", CSV, -1)];
  expect(cli(["profile", model, old])).toMatchObject({ status: 0, stderr: warning });
  expect(cli(["profile", model, path("monday")]).stderr).toEqual(warning);
  expect(cli(["profile", model, fresh, old]).stderr).toMatch(/^[^\n]*monday[^\n]*older than the module[^\n]*\n$/);
  expect(cli(["view", model, "--timings", old, "-o", path("old.html")]).stderr).toEqual(warning);
  expect(cli(["profile", model, fresh])).toMatchObject({ status: 0, stderr: "" });
  const named = aged("named.csv", "label,time_ms\ntiny/stem/Conv2D,1", 600);
  expect(cli(["profile", model, named])).toMatchObject({ status: 0, stderr: "" });
});

test("symbolize refuses a gzipped log, and does not pass it off as one with no messages", () => {
  expect(cli(["symbolize", SHADER], gzipSync(readFileSync(LOG)))).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("gzipped"),
  });
});

test("a column whose name does not say that it is a time is offered", () => {
  const file = path("busy.csv", "id,gpu_busy\n59,4");
  expect(cli(["profile", TINY, file]).stderr).toContain("pick gpu_busy with --column");
  expect(cli(["profile", TINY, file, "--column", "gpu_busy", "--json"]).json().total).toBe(4);
});

test("a buffer or a program's folder that is named twice counts once, and a copy counts again", () => {
  // Eight threads test the loop's condition four times each.
  const busiest = (...paths: string[]) => cli(["profile", ...paths, "--json"]).json().rows[0].executions;
  expect(busiest(SHADER, COUNTS, `./${COUNTS}`)).toBe(32);
  expect(busiest(SHADER, COUNTS, path("copy.bin", readFileSync(COUNTS)))).toBe(64);
  expect(busiest(SHADER, path("packed.bin.gz", gzipSync(readFileSync(COUNTS))))).toBe(32);
  const program = "test/fixtures/runs/program";
  expect(busiest(program, `${program}/`)).toBe(busiest(program));
  expect(cli(["profile", program, `${program}/`]).stderr).toContain("is named twice, and counts once");
});
