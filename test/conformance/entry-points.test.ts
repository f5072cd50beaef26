// The loader's entry point is the main one's core, and so answers as that does.
import { decode } from "spirv-debuginfo";
import { decode as decodeForLookup } from "spirv-debuginfo/lookup";
import { expect, test } from "vitest";
import { chunked } from "../support/streams.js";
import { sample, samplesIn, spirvAs } from "../support/tools.js";

const SAMPLES = ["models", "graphs", "shaders", "cases"].flatMap((folder) =>
  samplesIn(folder, /\.(spv|spvasm|vgf|b?pte)$/),
);

async function answersOf(decoding) {
  const { container, modules } = await decoding;
  return modules.map((module) => {
    const { index, name, bound, offset, byteLength } = module;
    const byId = Array.from({ length: Math.min(bound, 50_000) }, (_, id) => module.lookup(id));
    const byOffset = Array.from({ length: Math.min(byteLength / 8, 50_000) }, (_, at) => module.lookupOffset(8 * at));
    const texts = byId.map((location) => location?.line && module.sourceLine(location.file, location.line));
    return JSON.stringify([container, index, name, bound, offset, byteLength, byId, byOffset, texts]);
  });
}

test.each(SAMPLES)("both entry points give the same locations in %s", async (name) => {
  const bytes = name.endsWith(".spvasm") ? spirvAs(sample(name)) : sample(name);
  const fault = ({ code, message }) => `${code} ${message}`;
  const expected = await answersOf(decode(bytes)).catch(fault);
  for (const source of [bytes, chunked(bytes, 4096)])
    expect(await answersOf(decodeForLookup(source)).catch(fault)).toEqual(expected);
});
