import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { decodeSync } from "../../src/index.js";
import { strip } from "../../src/write/index.js";

const sha256 = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest();
const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

// Spelled out from docs/sidecar.md. Users keep these files, so this must pass in every later release.
test("a version 1 sidecar opens, and is what strip writes", () => {
  const header = words(0x07230203, 0x10000, 0, 3, 0);
  const removed = words((3 << 16) | 7, 1, 0x632e61, (4 << 16) | 8, 1, 42, 7);
  const kept = words((2 << 16) | 19, 2);
  const stripped = Buffer.concat([header, kept]);
  const body = Buffer.concat([Buffer.from("SPVDEBUG"), words(1, 1, 0, 1), sha256(stripped), words(5, 7), removed]);
  const sidecar = Buffer.concat([body, sha256(body)]);
  expect(decodeSync(stripped, { sidecar }).modules[0].lookup(2)).toMatchObject({
    offset: 20,
    file: "a.c",
    line: 42,
    column: 7,
  });
  expect(Buffer.from(strip(Buffer.concat([header, removed, kept])).sidecar)).toEqual(sidecar);
});
