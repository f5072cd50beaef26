import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decode, decodeSync, segmentsOf, streamModules } from "../../src/entry/index.js";
import { strip } from "../../src/entry/write.js";
import { cliAsync, scratch } from "../support/command.js";
import { pte, vgf } from "../support/containers.js";
import { graphModule, NAMED } from "../support/modules.js";
import { type Exchange, serve } from "../support/server.js";
import { asJson } from "../support/streams.js";
import { skipPauses } from "../support/waits.js";

const path = scratch();
const small = graphModule(NAMED);
const padding = Array.from({ length: 30 }, (_, at) => `DebugTensor %unused $"${`${at}`.padEnd(100_000, "x")}"`);
const { bytes: code, ids } = graphModule([NAMED, ...padding].join("\n"));
const file = vgf([{ code }], { weights: new Uint8Array(1_000_000), names: ["audio", "scores"] });
const layerOf = (model: Awaited<ReturnType<typeof decode>>) => model.modules[0].lookup(ids.abs)?.layer;
const SLACK = 65_536;

describe("by range", () => {
  test("a 2 GiB VGF takes three requests, and about the size of its module", async () => {
    const head = vgf([{ code }], { weightBytes: 2 ** 31, names: ["audio", "scores"] });
    const { url, seen } = await serve(head, undefined, head.length + 2 ** 31);
    const model = await decode(url);
    expect(code.length).toBeGreaterThan(3_000_000);
    expect([layerOf(model), model.modules[0].graphs[0].inputs[0].name]).toEqual(["net/front/Abs", "audio"]);
    // The start, the name that this builder puts after the words, and the words.
    expect(seen.requests).toHaveLength(3);
    expect(seen.bytes).toBeLessThan(code.length + SLACK);
    await expect.poll(() => seen.open).toBe(0);
  });

  test.each([
    ["a bare module", code, 2],
    ["a .pte in segments", pte([new Uint8Array(500_000), file], { delegates: [["VgfBackend", 1]] }), 4],
    ["an inline .pte", pte([file], { inline: true, constants: [new Uint8Array(500_000)] }), 5],
    ["several modules", vgf([{ code }, { code: "void main() {}" }, { code: small.bytes }]), 4],
  ])("%s gives what the file does", async (_, bytes, mostRequests) => {
    const { url, seen } = await serve(bytes);
    const [remote, local] = [await decode(url), decodeSync(bytes)];
    expect(asJson([remote, segmentsOf(remote)])).toEqual(asJson([local, segmentsOf(local)]));
    expect(seen.requests.length).toBeLessThanOrEqual(mostRequests);
    expect(seen.bytes).toBeLessThan(code.length + 2 * SLACK);
  });

  test("no byte of several modules is fetched twice", async () => {
    const modules = [1, 2, 3].map((count) => ({
      code: graphModule([NAMED, ...padding.slice(0, count)].join("\n")).bytes,
    }));
    const bytes = vgf(modules);
    const { url, seen } = await serve(bytes);
    expect((await decode(url)).modules).toHaveLength(3);
    expect(seen.bytes).toBeLessThanOrEqual(bytes.length);
  });

  test("a gzipped file is not fetched a piece at a time", async () => {
    const { url, seen } = await serve(gzipSync(file, { level: 0 }));
    expect(layerOf(await decode(url))).toBe("net/front/Abs");
    expect(seen.requests).toHaveLength(2);
  });

  test("headers go with every request, through a redirect and through the caller's own fetch", async () => {
    const { url, seen } = await serve(file, ({ request, response, send }) =>
      request.url === "/moved" ? send() : response.writeHead(302, { location: "/moved" }).end(),
    );
    let calls = 0;
    const counted = (address: string, init: RequestInit) => {
      calls++;
      return fetch(address, init);
    };
    expect(layerOf(await decode(url, { headers: { Authorization: "Bearer x" }, fetch: counted }))).toBe(
      "net/front/Abs",
    );
    expect([calls, seen.requests.map(({ headers }) => headers.authorization)]).toEqual([6, Array(6).fill("Bearer x")]);
  });

  test.each([1000, 16384, 20_000])("the rest is asked for, from a server that sends at most %i bytes", async (most) => {
    const long = graphModule(`${NAMED}\nDebugTensor %ceil $"${"long".repeat(15_000)}"`);
    const { url } = await serve(vgf([{ code: long.bytes }]), ({ send, from, to }) =>
      send({ to: Math.min(to, from + most) }),
    );
    expect((await decode(url)).modules[0].lookup(long.ids.ceil)?.tensorNames).toEqual(["long".repeat(15_000)]);
  });

  test("a busy server is asked again, no sooner than it says", async () => {
    const pauses = skipPauses();
    const { url } = await serve(file, ({ response, number, send }) =>
      number === 0
        ? response.writeHead(429, { "retry-after": "7" }).end()
        : number === 2
          ? response.writeHead(503).end()
          : send(),
    );
    expect([layerOf(await decode(url)), pauses]).toEqual(["net/front/Abs", [7000, 200]]);
  });

  test("a server that stays busy is asked four times, ever more slowly", async () => {
    const pauses = skipPauses();
    const { url, seen } = await serve(file, ({ response }) => response.writeHead(503).end());
    await expect(decode(url)).rejects.toMatchObject({ code: "http-error" });
    expect([seen.requests.length, pauses]).toEqual([4, [200, 600, 1800]]);
  });

  test("an abort ends the wait for a busy server", async () => {
    const controller = new AbortController();
    const slow = await serve(file, ({ response }) =>
      response.writeHead(503, { "retry-after": "59" }).end(() => setTimeout(() => controller.abort("enough"), 20)),
    );
    await expect(decode(slow.url, { signal: controller.signal })).rejects.toBe("enough");
  });

  test("a sidecar may be a URL too, and modules can be streamed", async () => {
    const stripped = strip(file);
    const [model, sidecar] = [await serve(stripped.bytes), await serve(stripped.sidecar)];
    const layers = [];
    for await (const module of streamModules(model.url, { sidecar: sidecar.url }))
      layers.push(module.lookup(ids.abs)?.layer);
    expect(layers).toEqual(["net/front/Abs"]);
  });
});

test.each<[string, (exchange: Exchange) => void, number]>([
  ["ignores ranges", ({ send }) => send({ status: 200 }), 1],
  ["stops heeding ranges", ({ send, number }) => send(number > 0 ? { status: 200 } : {}), 2],
  [
    "does not know the size",
    ({ send, number }) => send(number ? {} : { headers: { "content-range": "bytes 0-16383/*" } }),
    2,
  ],
  [
    "compresses, and ignores ranges",
    ({ response }) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(file)),
    1,
  ],
  [
    "gives ranges of compressed data",
    ({ request, response }) => {
      const packed = gzipSync(file);
      const range = request.headers.range && { "content-range": `bytes 0-99/${packed.length}` };
      response
        .writeHead(range ? 206 : 200, { "content-encoding": "gzip", ...range })
        .end(range ? packed.subarray(0, 100) : packed);
    },
    2,
  ],
])("a server that %s is read as one stream", async (_, answer, requests) => {
  const { url, seen } = await serve(file, answer);
  expect(asJson(await decode(url))).toEqual(asJson(decodeSync(file)));
  expect(seen.requests).toHaveLength(requests);
});

const later =
  (misbehave: (exchange: Exchange) => void) =>
  (exchange: Exchange): void =>
    exchange.number === 0 ? exchange.send() : misbehave(exchange);
const drop = ({ response, from, to }: Exchange) =>
  response
    .writeHead(206, { etag: '"one"', "content-range": `bytes ${from}-${to - 1}/${file.length}` })
    .write(file.subarray(from, from + 100), () => response.destroy());

test.each<[string, (exchange: Exchange) => void, string, RegExp]>([
  ["a missing file", ({ response }) => response.writeHead(404).end("no"), "http-error", /HTTP 404 Not Found/],
  ["a later error", later(({ response }) => response.writeHead(503).end()), "http-error", /HTTP 503/],
  ["a new ETag", later(({ send }) => send({ headers: { etag: '"two"' } })), "source-changed", /changed/],
  [
    "a whole new file",
    later(({ send }) => send({ status: 200, headers: { etag: '"two"' } })),
    "source-changed",
    /changed/,
  ],
  [
    "a new date",
    ({ send, number }) => send({ headers: { etag: undefined, "last-modified": `day ${number}` } }),
    "source-changed",
    /changed/,
  ],
  [
    "a new size",
    later(({ send, from, to }) => send({ headers: { "content-range": `bytes ${from}-${to - 1}/99999999` } })),
    "source-changed",
    /changed/,
  ],
  ["a file that shrank", later(({ response }) => response.writeHead(416).end()), "source-changed", /changed/],
  ["a wrong first range", ({ send }) => send({ from: 4 }), "http-error", /wrong range 4-/],
  ["a wrong later range", later(({ send }) => send({ from: 0 })), "http-error", /wrong range 0-/],
  ["a short body", later(({ send }) => send({ bytes: 100 })), "http-error", /the reply for bytes \d+-\d+ is short/],
  ["a long body", ({ send }) => send({ bytes: 20_000 }), "http-error", /longer than that range/],
  [
    "a range that is not stated",
    later(({ send }) => send({ headers: { "content-range": undefined } })),
    "http-error",
    /did not say which/,
  ],
  ["a dropped connection", later(drop), "source-failed", /connection was dropped/],
  ["no answer", ({ response }) => response.destroy(), "source-failed", /request failed: other side closed/],
  ["an empty file", ({ response, number }) => response.writeHead(number ? 200 : 416).end(), "empty", /empty/],
])("%s is an error that names the cause", async (_, answer, code, message) => {
  skipPauses();
  const { url, seen } = await serve(file, answer);
  url.search = "?token=secret";
  const error = await decode(url).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "SpirvError", code, message: expect.stringMatching(message) });
  expect(error.message).not.toContain("secret");
  await expect.poll(() => seen.open).toBe(0);
});

describe.each<[string, (exchange: Exchange) => void]>([
  ["before its headers", () => {}],
  ["in a later request", later(() => {})],
  ["in its body", ({ response }) => response.writeHead(200).write(file.subarray(0, 1000))],
])("a server that stalls %s", (_, answer) => {
  test("is left at an abort", async () => {
    const { url, seen } = await serve(file, answer);
    const signal = AbortSignal.timeout(150);
    await expect(decode(url, { signal })).rejects.toMatchObject({ name: "TimeoutError" });
    await expect.poll(() => seen.open).toBe(0);
  });

  test("is left at the timeout", async () => {
    const { url, seen } = await serve(file, answer);
    await expect(decode(url, { timeout: 150 })).rejects.toMatchObject({
      code: "source-failed",
      message: expect.stringContaining("sent nothing for 0.15 s"),
    });
    await expect.poll(() => seen.open).toBe(0);
  });
});

test("an abort ends the wait for a fetch that ignores its signal", async () => {
  const controller = new AbortController();
  const deaf = () => new Promise<Response>(() => controller.abort("enough"));
  await expect(decode(new URL("http://127.0.0.1/a"), { fetch: deaf, signal: controller.signal })).rejects.toBe(
    "enough",
  );
});

test("a command takes an address as FILE", async () => {
  const run = (...args) => cliAsync(args);
  const { url, seen } = await serve(file, ({ request, response, send }) =>
    request.headers["x-key"] === "a:b" && request.headers["x-other"] ? send() : response.writeHead(401).end(),
  );
  const headers = ["--header", "X-Key: a:b", "--header", "x-other:1"];
  expect((await run("lookup", url, ids.abs, ...headers)).stdout).toContain("layer net/front/Abs");
  expect(seen.bytes).toBeLessThan(code.length + SLACK);
  expect(JSON.parse((await run("info", url, "--json", ...headers)).stdout).modules).toHaveLength(1);
  const [{ path: extracted }] = JSON.parse((await run("extract", url, "-o", path("out"), "--json", ...headers)).stdout);
  expect(readFileSync(extracted).equals(code)).toBe(true);
  expect(await run("info", url)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^[^\n]*HTTP 401 Unauthorized\n$/),
  });
  expect(await run("info", url, "--header", "secret")).toMatchObject({
    status: 2,
    stderr: expect.not.stringContaining("secret"),
  });
});
