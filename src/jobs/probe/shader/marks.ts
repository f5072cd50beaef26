// How a probed module, its reports and its counters are known again.
import { bytesOf, hasAscii, u32At } from "../../../core/base/bytes.js";
import type { InstructionTable } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";

/** A report starts with this, and then has its probe's tag: 8 hex digits. */
export const REPORT_START = "spirv-debuginfo probe ";
export const REPORT = /spirv-debuginfo probe ([\da-f]{8}) id (\d+) invocation (\d+,\d+,\d+): (.*)/;

/** For debug printf. It takes the id of the instruction that it is about, the invocation, and then what `text` takes. */
export const reportFormat = (tag: string, text: string): string =>
  `${REPORT_START}${tag} id %u invocation %u,%u,%u: ${text}\n`;

export const hasReports = (code: InstructionTable, tag = ""): boolean =>
  code.rowsWith(Op.String).some((row) => hasAscii(bytesOf(code.words(row, 2)), 0, REPORT_START + tag));

/** What the text of a report starts with, unless it prints a variable. */
export const enum Subject {
  Nan = "NaN",
  Infinity = "infinity",
  /** The first NaN that an invocation computes with, if it made none before. */
  NanOperand = "NaN operand",
  Unset = "unset value",
}

const FAULTS: readonly string[] = [Subject.Nan, Subject.Infinity, Subject.NanOperand, Subject.Unset];
export const isFault = (subject: string): boolean => FAULTS.includes(subject);

/** One of these ends a report of a NaN operand. The ids are of the first and the last read that gave a NaN. */
export const READ_AT = "read at ids %u to %u";
export const FROM_CONSTANT = "from a constant";

/** The name of the function that counts holds the tag, and the bound that the module had before. */
export const counterName = (tag: string, bound: number): string => `spirv-debuginfo.count.${tag}.${bound}`;
const COUNTER_NAME = /^spirv-debuginfo\.count\.([\da-f]{8})\.(\d+)$/;

/** The buffer starts with this word and the tag, once the shader has run. Each counter is then a low and a high word. */
export const COUNTS_MAGIC = 0x43494453;
export const HEAD_WORDS = 2;

/** Whether a file starts as such a buffer does, raw or as an .npy. One that no shader wrote to is zeros. */
export const startsAsCounts = (start: Uint8Array): boolean =>
  start.length >= 8 && (hasAscii(start, 1, "NUMPY") || [0, COUNTS_MAGIC].includes(u32At(start, 0)));

export function counterFunction(code: InstructionTable): { id: number; tag: string; bound: number } | undefined {
  for (const row of code.rowsWith(Op.Name)) {
    const match = COUNTER_NAME.exec(code.literalString(row, 2));
    if (match) return { id: code.word(row, 1), tag: match[1], bound: Number(match[2]) };
  }
  return undefined;
}
