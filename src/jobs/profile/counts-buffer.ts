// Reads the buffer that a probe counted in.
import { hasAscii, u32At, u64At } from "../../core/base/bytes.js";
import { sum } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { Op } from "../../core/grammar/op.generated.js";
import { npyData } from "../../core/io/npy.js";
import type { SpirvModule } from "../../model/module.js";
import { COUNTS_MAGIC, counterFunction, HEAD_WORDS, isOfProbe } from "../probe/shader/marks.js";
import { regionsOf } from "../probe/shader/regions.js";

/** A probed shader, with the buffers of its runs. */
export interface CountedShader {
  /** As `probeShader` made it. */
  module: SpirvModule;
  /** Each is the buffer's bytes, or an .npy file of them. */
  buffers: Uint8Array[];
}

/** By row. NaN stands for a count that is not known. */
export type Counts = Map<number, number>;

/** Days of a GPU's counting, and less than most of what memory that was not cleared holds. */
const MOST_EXECUTIONS = 2 ** 48;

/** The probe's part lies from byte `start` to byte `end`. Shaders that were probed together share a buffer. */
function checked(given: Uint8Array, tag: number, start: number, end: number): Uint8Array {
  const buffer = hasAscii(given, 1, "NUMPY") ? npyData(given, "the counts file") : given;
  const isUntouched = buffer.subarray(start, end).every((byte) => byte === 0);
  if (!isUntouched && u32At(buffer, start) !== COUNTS_MAGIC)
    throw new SpirvError(
      "bad-timings",
      "the counts are not a probe's buffer, from its first byte, or it did not start as zeros: give each module, and then its own buffers",
      start,
    );
  if (!isUntouched && u32At(buffer, start + 4) !== tag)
    throw new SpirvError(
      "timings-mismatch",
      "the counts are from another probe: run this module, and read its buffer",
      start + 4,
    );
  if (buffer.length < end)
    throw new SpirvError(
      "truncated",
      `the counts have ${buffer.length} bytes, and this probe needs ${end}`,
      buffer.length,
    );
  for (let at = start + 4 * HEAD_WORDS; at < end; at += 8)
    if (u64At(buffer, at) > MOST_EXECUTIONS)
      throw new SpirvError("bad-timings", "a count is too large to be true, so the buffer did not start as zeros", at);
  for (let at = end; at < buffer.length; at += 4)
    if (u32At(buffer, at) === COUNTS_MAGIC && u32At(buffer, at + 4) === tag)
      throw new SpirvError("bad-timings", "the counts hold a second buffer: give each run's as a file of its own", at);
  return buffer;
}

/** How often each instruction of a probed module ran. `isOriginal` tells the shader's own from the probe's. */
export function readCounts({ module: { code }, buffers }: CountedShader): {
  counts: Counts;
  isOriginal(row: number): boolean;
  /** False if the shader wrote to none of the buffers. */
  hasRun: boolean;
} {
  const counter = counterFunction(code);
  if (!counter)
    throw new SpirvError(
      "timings-mismatch",
      'the module has no counters: give the one that probe wrote with the option "counts"',
    );
  const isCount = (row: number): boolean => code.opcode(row) === Op.FunctionCall && code.word(row, 3) === counter.id;
  const offsetOf = (call: number): number => 4 * (code.integer(code.word(call, 4)) ?? Number.NaN);
  const offsets = code
    .rowsWith(Op.FunctionCall)
    .filter(isCount)
    .map(offsetOf)
    .sort((a, b) => a - b);
  const [first = 4 * HEAD_WORDS] = offsets;
  const runs = buffers.map((buffer) =>
    checked(buffer, Number.parseInt(counter.tag, 16), first - 4 * HEAD_WORDS, first + 8 * offsets.length),
  );
  const counts: Counts = new Map();
  for (const region of regionsOf(code)) {
    const call = region.find(isCount);
    const count = call === undefined ? Number.NaN : sum(runs.map((run) => u64At(run, offsetOf(call))));
    for (const row of region) counts.set(row, count);
  }
  const isWritten = (run: Uint8Array): boolean => u32At(run, first - 4 * HEAD_WORDS) === COUNTS_MAGIC;
  return { counts, isOriginal: (row) => !isOfProbe(code, counter.bound, row), hasRun: runs.some(isWritten) };
}

export const NOTHING_COUNTED =
  "the counts are all zeros: check that the shader ran and, for a probed file, that the buffer was at its binding";
