import { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { graph } from "../../bench/generators.js";
import {
  DebugInfoStream,
  decode,
  decodeSync,
  type Progress,
  SpirvError,
  streamModules,
} from "../../src/entry/index.js";
import { packModel, unpackModel } from "../../src/entry/worker.js";
import { bigEndian, instructionsOf, ModuleBuilder } from "../support/builder.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";
import { asJson, chunked, spiedStream } from "../support/streams.js";

const { bytes, ids } = graphModule(NAMED);
const file = vgf([{ code: bytes }], { weights: new Uint8Array(100_000), names: ["audio", "scores"] });
const layerOf = (model: Awaited<ReturnType<typeof decode>>) => model.modules[0].lookup(ids.abs)?.layer;

function shared() {
  const view = new Uint8Array(new SharedArrayBuffer(file.length));
  view.set(file);
  return view;
}

test.each([
  ["Uint8Array", () => file],
  ["unaligned view", () => Uint8Array.from([0, ...file]).subarray(1)],
  ["Uint32Array", () => new Uint32Array(bytes.slice().buffer)],
  ["ArrayBuffer", () => file.slice().buffer],
  ["shared buffer", shared],
  ["Blob", () => new Blob([file])],
  ["Response", () => new Response(file)],
  ["ReadableStream", () => spiedStream(file, 999).stream],
  ["Node stream", () => Readable.from([Buffer.from(file)])],
  ["reused buffer with empty chunks", () => chunked(file, 0, 7, 0, 0, 500)],
])("decodes from a %s", async (_, source) => expect(layerOf(await decode(source()))).toBe("net/front/Abs"));

test("a whole buffer is borrowed, unless copy is on", () => {
  const [borrowed, copied] = [false, true].map((copy) => {
    const buffer = Buffer.from(bytes.slice().buffer);
    const model = decodeSync(buffer, { copy });
    buffer.write("NET", buffer.indexOf("net/front/Abs"));
    return layerOf(model);
  });
  expect([borrowed, copied]).toEqual(["NET/front/Abs", "net/front/Abs"]);
});

describe("keepConstants", () => {
  const weighty = graph(10, 200_000, 20_000).bytes;
  const all = instructionsOf(weighty);
  const wordsIn = ({ modules: [{ code }] }: Awaited<ReturnType<typeof decode>>) =>
    Array.from(code.ids, (_, row) => code.allWords(row)).join(";");
  const wordsOf = (instructions: typeof all) => instructions.map(({ words }) => words).join(";");

  test.each([61, 4096, 70_001])("keeps every word, in either byte order, in chunks of %i", async (size) => {
    const last = all.findLastIndex(({ words }) => words.length > 20_000);
    for (const whole of [weighty, bigEndian(weighty)]) {
      const read = (source: Uint8Array) => decode(chunked(source, size), { keepConstants: true, partial: true });
      expect(wordsIn(await read(Buffer.concat([whole, new Uint8Array(64)])))).toBe(wordsOf(all));
      expect(wordsIn(await read(whole.subarray(0, all[last + 1].offset)))).toBe(wordsOf(all.slice(0, last + 1)));
      expect(wordsIn(await read(whole.subarray(0, all[last + 1].offset - 8)))).toBe(wordsOf(all.slice(0, last)));
    }
  });

  test("counts each byte once against the limit", async () => {
    const read = (retainedBytes: number) =>
      decode(chunked(weighty, 5000), { keepConstants: true, limits: { retainedBytes } });
    expect(wordsIn(await read(weighty.length + 10_000))).toBe(wordsOf(all));
    await expect(read(weighty.length)).rejects.toMatchObject({ code: "limit-exceeded" });
  });
});

test("a module comes before the weights, nothing is read while the caller is busy, and stopping cancels", async () => {
  const { stream, spy } = spiedStream(file, 100);
  for await (const module of streamModules(stream)) {
    const { pulled } = spy;
    expect(pulled).toBeLessThan(module.offset + module.byteLength + 100);
    await delay(10);
    expect(spy.pulled).toBe(pulled);
    break;
  }
  expect([spy.cancelled, stream.locked]).toEqual([true, false]);
});

test("names that arrive after their module still reach it", async () => {
  const seen = [];
  for await (const module of streamModules(chunked(file, 4)))
    seen.push({ module, early: module.graphs[0].inputs[0].name });
  expect(seen.map(({ module, early }) => [early, module.graphs[0].inputs[0].name])).toEqual([[null, "audio"]]);
});

test.each([
  ["Blob", () => new Blob([file]), file.length],
  [
    "Response",
    () => new Response(spiedStream(file, 9000).stream, { headers: { "content-length": `${file.length}` } }),
    file.length,
  ],
  ["stream", () => chunked(file, 9000), null],
])("progress on a %s rises to the end", async (_, source, totalBytes) => {
  const reports: Progress[] = [];
  await decode(source(), { onProgress: (progress) => reports.push(progress) });
  const counts = reports.map(({ bytesRead }) => bytesRead);
  expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  expect(reports.at(-1)).toEqual({ bytesRead: file.length, totalBytes });
});

test("concurrent decodes, and one inside a callback, do not disturb each other", async () => {
  const files = [file, inlinedShader().bytes, graphModule().bytes];
  const models = await Promise.all(
    files.map((each, at) => decode(chunked(each, 5 + at, 900), { onProgress: () => decodeSync(files[(at + 1) % 3]) })),
  );
  expect(asJson(models)).toEqual(asJson(files.map((each) => decodeSync(each))));
});

test("a source that never waits still lets a timer abort", async () => {
  const constant = new ModuleBuilder().op("OpConstantComposite", new Array(60_000).fill(1)).build();
  async function* endless() {
    yield constant;
    for (;;) yield constant.subarray(20);
  }
  await expect(decode(endless(), { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ name: "TimeoutError" });
});

describe("a source that misbehaves", () => {
  test.each([file, gzipSync(file, { level: 0 })])(
    "and stalls is cancelled by an abort, which rejects with its reason",
    async (input) => {
      const { stream, spy } = spiedStream(input, 100, 300);
      const controller = new AbortController();
      const reason = new Error("enough");
      setTimeout(() => controller.abort(reason), 20);
      await expect(decode(stream, { signal: controller.signal })).rejects.toBe(reason);
      expect([spy.cancelled, stream.locked]).toEqual([true, false]);
    },
  );

  test("as a stalled Node stream is destroyed by an abort", async () => {
    const stalled = new Readable({ read() {} });
    await expect(decode(stalled, { signal: AbortSignal.timeout(10) })).rejects.toMatchObject({ name: "TimeoutError" });
    expect(stalled.destroyed).toBe(true);
  });

  test("is not read after an earlier abort", async () => {
    const { stream, spy } = spiedStream(file, 100);
    await expect(decode(stream, { signal: AbortSignal.abort("no") })).rejects.toBe("no");
    expect(spy).toEqual({ pulled: 0, cancelled: true });
  });

  test.each([file, gzipSync(file)])("and throws keeps its cause, and the next decode works", async (input) => {
    const cause = new Error("connection reset");
    async function* failing() {
      yield input.subarray(0, 300);
      throw cause;
    }
    const error = await decode(failing()).catch((each) => each);
    expect(error).toBeInstanceOf(SpirvError);
    expect([error.code, error.fileOffset, error.cause]).toEqual(["source-failed", 300, cause]);
    expect(layerOf(await decode(file))).toBe("net/front/Abs");
  });

  test("and is locked is refused", async () => {
    const response = new Response(file);
    response.body?.getReader();
    await expect(decode(response)).rejects.toMatchObject({ code: "source-failed" });
  });

  test("and gives text is refused", () => expect(decode(Readable.from(["text"]))).rejects.toThrow(/string, not bytes/));

  test("and holds bad bytes is cancelled", async () => {
    const { stream, spy } = spiedStream(new Uint8Array(100_000).fill(1), 100);
    await expect(decode(stream)).rejects.toMatchObject({ code: "wrong-magic" });
    expect([spy.cancelled, stream.locked]).toEqual([true, false]);
  });
});

describe("DebugInfoStream", () => {
  test("passes bytes on, even to a loader that takes their buffers, and gives the model", async () => {
    let loaded = 0;
    let loadedAtModule = -1;
    const onModule = () => {
      loadedAtModule = loaded;
    };
    const tap = new DebugInfoStream({ onModule });
    const chunks: Uint8Array[] = [];
    for await (const chunk of spiedStream(file, 333).stream.pipeThrough(tap)) {
      loaded += chunk.length;
      chunks.push(structuredClone(chunk, { transfer: [chunk.buffer as ArrayBuffer] }));
    }
    expect(Buffer.concat(chunks).equals(file)).toBe(true);
    expect(layerOf(await tap.model)).toBe("net/front/Abs");
    expect(loadedAtModule).toBeGreaterThan(0);
    expect(loadedAtModule).toBeLessThan(3000);
  });

  test.each([
    ["bad bytes", file.subarray(1), {}],
    ["a cut-short file", file.subarray(0, 500), {}],
    ["an abort", file, { signal: AbortSignal.abort() }],
    ["a callback that throws", file, { onModule: () => JSON.parse("") }],
    ["an async onModule that rejects", file, { onModule: async () => JSON.parse("") }],
    ["an async onProgress that rejects", file, { onProgress: async () => JSON.parse("") }],
  ])("passes bytes on despite %s", async (_, input, options) => {
    const tap = new DebugInfoStream(options);
    expect(
      Buffer.from(await new Response(spiedStream(input, 333).stream.pipeThrough(tap)).arrayBuffer()).equals(input),
    ).toBe(true);
    await expect(tap.model).rejects.toThrow();
  });

  test("keeps back-pressure, and passes a cancel upstream", async () => {
    const { stream, spy } = spiedStream(file, 100);
    const tap = new DebugInfoStream();
    const reader = stream.pipeThrough(tap).getReader();
    await reader.read();
    await delay(10);
    expect(spy.pulled).toBeLessThanOrEqual(400);
    await reader.cancel("stop");
    await expect(tap.model).rejects.toMatchObject({ code: "source-failed", cause: "stop" });
    await expect.poll(() => spy.cancelled).toBe(true);
  });

  /** A loader that gives up after `bytes`, or whose download then fails. */
  async function interrupted(how: string, input: Uint8Array, length: number, options = {}) {
    const tap = new DebugInfoStream(options);
    const [writer, reader] = [tap.writable.getWriter(), tap.readable.getReader()];
    await Promise.all([writer.write(input.slice(0, length)), reader.read()]);
    await (how === "cancel" ? reader.cancel("stop") : writer.abort("stop"));
    return tap;
  }

  test.each(["cancel", "failure"])("keeps the modules in reach after a %s", async (how) => {
    const tap = await interrupted(how, file, 50_000);
    await expect(tap.model).rejects.toMatchObject({ code: "source-failed", cause: "stop" });
    expect(tap.modules.map((module) => module.lookup(ids.abs)?.layer)).toEqual(["net/front/Abs"]);
  });

  test.each(["cancel", "failure"])("gives a partial model after a %s, if asked", async (how) => {
    const inline = pte([file], { inline: true });
    for (const [input, length] of [
      [file, 50_000],
      [inline, 50_000],
      [gzipSync(file, { level: 0 }), 90_000],
      [bytes, bytes.length],
    ] as const) {
      const model = await (await interrupted(how, input, length, { partial: true })).model;
      expect([model.partial, layerOf(model)]).toEqual([true, "net/front/Abs"]);
    }
    const early = await interrupted(how, file, 2, { partial: true });
    await expect(early.model).rejects.toMatchObject({ code: "source-failed", cause: "stop" });
  });

  test("passes a failure downstream", async () => {
    const tap = new DebugInfoStream();
    const failing = new ReadableStream({ pull: (controller) => controller.error("lost") });
    await expect(failing.pipeThrough(tap).getReader().read()).rejects.toBe("lost");
    await expect(tap.model).rejects.toMatchObject({ cause: "lost" });
  });
});

test("a model crosses postMessage without its weights, and the sender keeps its own", async () => {
  for (const model of [decodeSync(file), await decode(chunked(file, 50))]) {
    const { message, transfer } = packModel(model);
    expect(transfer.reduce((total, buffer) => total + buffer.byteLength, 0)).toBeLessThan(5000);
    const received = unpackModel(structuredClone(message, { transfer }));
    expect(layerOf(received)).toBe("net/front/Abs");
    expect(asJson(received)).toEqual(asJson(model));
  }
});

test("a module whose borrowed buffer has been transferred says so, unless it was copied", () => {
  const { buffer } = file.slice();
  const [fresh, used, copied] = [false, false, true].map((copy) => decodeSync(buffer, { copy }).modules[0]);
  const { code } = used;
  used.lookup(ids.abs);
  structuredClone(buffer, { transfer: [buffer] });
  for (const ask of [() => fresh.lookup(ids.abs), () => used.lookup(ids.abs), () => code.opcode(1)])
    expect(ask).toThrow(/transferred.*"copy"/);
  expect(copied.lookup(ids.abs)?.op).toBe("ABS");
});
