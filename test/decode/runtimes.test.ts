// Where runtimes and libraries differ: gzip framing, errors thrown into generators, and sources that stall.
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { DebugInfoStream, decode, decodeSync, type Model } from "../../src/entry/index.js";
import { strip } from "../../src/entry/write.js";
import { vgf } from "../support/containers.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";
import { chunked, spiedStream } from "../support/streams.js";

const { bytes: code, ids } = graphModule(NAMED);
const file = vgf([{ code }], { weights: new Uint8Array(100_000) });
const layerOf = (model: Model) => model.modules[0].lookup(ids.abs)?.layer;
const load = async (bytes: Uint8Array, tap: DebugInfoStream) =>
  new Uint8Array(await new Response(spiedStream(bytes, 3000).stream.pipeThrough(tap)).arrayBuffer());

describe.each([9, 0])("gzip at level %i", (level) => {
  const members = [0, 500, 500, 9000].map((start, at, all) => gzipSync(file.subarray(start, all[at + 1]), { level }));

  test.each([
    ["several members", Buffer.concat(members)],
    ["one zero of padding", Buffer.concat([gzipSync(file, { level }), Buffer.alloc(1)])],
    ["several members and much padding", Buffer.concat([...members, Buffer.alloc(100_000)])],
  ])("with %s is read", async (_, packed) => {
    for (const source of [packed, chunked(packed, 1, 2, 700)])
      expect(layerOf(await decode(source))).toBe("net/front/Abs");
    expect(layerOf(decodeSync(packed))).toBe("net/front/Abs");
  });

  test("with something else after it is refused", () =>
    expect(decode(Buffer.concat([...members, Buffer.from("something else")]))).rejects.toMatchObject({
      code: "bad-gzip",
    }));
});

test.each([file, code])("an error from onModule is the model's error %#", async (bytes) => {
  const error = new Error("mine");
  const tap = new DebugInfoStream({
    onModule() {
      throw error;
    },
  });
  await load(bytes, tap);
  await expect(tap.model).rejects.toBe(error);
});

test("a failed response with a Node stream for a body is an HTTP error, and its body is let go", async () => {
  const body = Readable.from(["gone"]);
  const response = { ok: false, status: 404, statusText: "Not Found", body } as unknown as Response;
  await expect(decode(response)).rejects.toMatchObject({ code: "http-error" });
  expect(body.destroyed).toBe(true);
});

describe("a sidecar", () => {
  const { bytes, sidecar } = strip(file);

  test("that is late does not hold up the loader", async () => {
    const late = new TransformStream<Uint8Array, Uint8Array>();
    const layers: unknown[] = [];
    const tap = new DebugInfoStream({
      sidecar: late.readable,
      onModule: (module) => layers.push(module.lookup(ids.abs)?.layer),
    });
    expect(await load(bytes, tap)).toEqual(bytes);
    await new Blob([sidecar]).stream().pipeTo(late.writable);
    expect([layerOf(await tap.model), layers]).toEqual(["net/front/Abs", ["net/front/Abs"]]);
  });

  test("that stalls is cancelled by an abort, or by a file that is bad", async () => {
    for (const input of [bytes, bytes.subarray(1)]) {
      const controller = new AbortController();
      const { stream, spy } = spiedStream(sidecar, 20, 40);
      const tap = new DebugInfoStream({ sidecar: stream, signal: controller.signal });
      await load(input, tap);
      if (input === bytes) controller.abort({ code: "mine" });
      await expect(tap.model).rejects.toMatchObject({ code: input === bytes ? "mine" : "wrong-magic" });
      await expect.poll(() => spy.cancelled).toBe(true);
    }
  });

  test("that is another kind of file is refused by its first bytes", async () => {
    const { stream, spy } = spiedStream(file.subarray(1), 100);
    await expect(decode(bytes, { sidecar: stream })).rejects.toMatchObject({ code: "bad-sidecar" });
    expect(spy).toEqual({ pulled: 100, cancelled: true });
  });

  test("serves the whole modules of a file that is cut short, and is still refused if it is another's", () => {
    const stripped = strip(vgf([{ code }, { code: inlinedShader().bytes }]));
    const cut = stripped.bytes.subarray(0, Buffer.from(stripped.bytes).lastIndexOf(Buffer.of(3, 2, 0x23, 7)) + 100);
    const model = decodeSync(cut, { sidecar: stripped.sidecar, partial: true });
    expect([layerOf(model), model.modules[1].partial]).toEqual(["net/front/Abs", true]);
    expect(() => decodeSync(cut, { sidecar: strip(inlinedShader().bytes).sidecar, partial: true })).toThrow(/not made/);
  });
});
