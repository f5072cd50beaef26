import { cpSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { decode, decodeSync, weightsOf } from "../../src/entry/index.js";

import { cli, cliAsync, scratch } from "../support/command.js";
import { serve } from "../support/server.js";

const path = scratch();

async function savedOf(source: string) {
  const page = path("page.html");
  expect((await cliAsync(["view", source, "-o", page])).status).toBe(0);
  const { size, ranges } = JSON.parse(/id="preload"[^>]*>(.*?)<\/script>/.exec(readFileSync(page, "utf8"))[1]).files[0]
    .data;
  return { size, ranges: ranges.map(({ offset, bytes }) => ({ offset, bytes: Buffer.from(bytes, "base64") })) };
}

test.each(["examples/accuracy/sound.pte", "examples/tiny-net.vgf"])(
  "a page of %s has no byte of a weight",
  async (file) => {
    const whole = readFileSync(file);
    const model = decodeSync(whole, { locateWeights: true });
    const weights = model.modules.flatMap(weightsOf).filter(({ fileOffset }) => fileOffset !== null);
    expect(weights.length).toBeGreaterThan(3);
    const servers = await Promise.all([whole, gzipSync(whole)].map((bytes) => serve(bytes)));
    for (const source of [file, path("model.gz", gzipSync(whole)), ...servers.map(({ url }) => url.href)]) {
      const { size, ranges } = await savedOf(source);
      const isSaved = ({ fileOffset: offset, byteLength }) =>
        ranges.some((range) => range.offset < offset + byteLength && offset < range.offset + range.bytes.length);
      expect([size, weights.filter(isSaved)]).toEqual([whole.length, []]);
      const read = (at: number) => {
        const range = ranges.find(({ offset, bytes }) => at >= offset && at < offset + bytes.length);
        return range.bytes.subarray(at - range.offset);
      };
      expect((await decode({ size, read })).modules[0].locations).toEqual(model.modules[0].locations);
    }
  },
);

test("a page can be saved again into the folder of its timings or its run", () => {
  cpSync("test/fixtures/runs/program", path("run"), { recursive: true });
  path("timed/run.csv", "id,time_ms\n59,2");
  const saves = [
    [path("run"), "-o", path("run/page.html")],
    ["examples/tiny-net.vgf", "--timings", path("timed"), "-o", path("timed/page.html")],
  ];
  expect([...saves, ...saves].map((words) => cli(["view", ...words]).status)).toEqual([0, 0, 0, 0]);
});
