import { createHash } from "node:crypto";
import { blake3 } from "@noble/hashes/blake3.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, decodeSync, hashesOf } from "../../src/entry/index.js";
import { strip } from "../../src/entry/write.js";
import { createFullHasher, hashesIn } from "../../src/symbols/sidecar/module-hashes.js";
import { vgf } from "../support/containers.js";
import { graphModule, inlinedShader, NAMED } from "../support/modules.js";
import { chunked } from "../support/streams.js";

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

function fossilize(bytes: Uint8Array) {
  let hash = 0xcbf29ce484222325n;
  for (const word of [...new Uint32Array(Uint8Array.from(bytes).buffer), 0])
    hash = BigInt.asUintN(64, hash * 0x100000001b3n) ^ BigInt(word);
  return hash.toString(16).padStart(16, "0");
}

const expected = (bytes: Uint8Array) => ({
  sha256: createHash("sha256").update(bytes).digest("hex"),
  blake3: hex(blake3(bytes)),
  fossilize: fossilize(bytes),
});

test("any length is hashed in any pieces", () => {
  const words = fc.oneof(
    fc.integer({ min: 1, max: 2000 }),
    fc.constantFrom(16, 256, 257, 512, 768, 1024, 16384, 16385, 50_000),
  );
  const property = fc.property(words, fc.integer({ min: 3, max: 100_000 }), (count, piece) => {
    const bytes = new Uint8Array(Uint32Array.from({ length: count }, (_, at) => Math.imul(at + 1, 0x9e3779b1)).buffer);
    const hasher = createFullHasher();
    for (let at = 0; at < bytes.length; at += piece) hasher.update(bytes.subarray(at, at + piece));
    expect(hashesIn(hasher.digest(bytes.length))).toEqual(expected(bytes));
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

test("a module's hashes are of its own bytes: in a container, padded, on a stream, and under a sidecar", async () => {
  const [graph, shader] = [graphModule(NAMED).bytes, inlinedShader().bytes];
  const { modules } = await decode(chunked(vgf([{ code: graph }, { code: shader }]), 7), { hashes: true });
  expect(modules.map(hashesOf)).toEqual([graph, shader].map(expected));
  expect(hashesOf(decodeSync(Buffer.concat([shader], shader.length + 12), { hashes: true }).modules[0])).toEqual(
    expected(shader),
  );
  const { bytes, sidecar } = strip(shader);
  expect(hashesOf((await decode(bytes, { sidecar, hashes: true })).modules[0])).toEqual(expected(bytes));
  expect(
    [decodeSync(bytes, { sidecar }), decodeSync(shader.subarray(0, -8), { hashes: true, partial: true })].map(
      ({ modules }) => hashesOf(modules[0]),
    ),
  ).toEqual([null, null]);
});
