// How a probed module, its reports and its counters are known again.
import { bytesOf, decodeUtf8, hasAscii, u32At } from "../../../core/base/bytes.js";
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

const NPY_TEXT_AT = 12;
const NPY_HEADER_END = "\n".charCodeAt(0);
/** As much of a file as `startsAsCounts` needs. */
export const COUNTS_START_BYTES = 512;

/** Whether a file starts as such a buffer does, raw or as an .npy. One that no shader wrote to is zeros. */
export function startsAsCounts(start: Uint8Array): boolean {
  const isArray = hasAscii(start, 1, "NUMPY");
  const dataAt = isArray ? start.indexOf(NPY_HEADER_END, NPY_TEXT_AT) + 1 : 0;
  if (start.length < dataAt + 4 * HEAD_WORDS) return false;
  const isOfValues = isArray && /'descr': *'.(f|i[12])/.test(decodeUtf8(start.subarray(0, dataAt)));
  return u32At(start, dataAt) === COUNTS_MAGIC || (u32At(start, dataAt) === 0 && !isOfValues);
}

export function counterFunction(code: InstructionTable): { id: number; tag: string; bound: number } | undefined {
  for (const row of code.rowsWith(Op.Name)) {
    const match = COUNTER_NAME.exec(code.literalString(row, 2));
    if (match) return { id: code.word(row, 1), tag: match[1], bound: Number(match[2]) };
  }
  return undefined;
}

/** The text of an OpSourceExtension that every probed module has, with the bound that it had before. */
export const probeMark = (bound: number): string => `spirv-debuginfo.probed.${bound}`;
const PROBE_MARK = /^spirv-debuginfo\.probed\.(\d+)$/;

/** A shader that an earlier release probed has no mark, but may have a counter. */
export function boundBeforeProbe(code: InstructionTable): number | undefined {
  for (const row of code.rowsWith(Op.SourceExtension)) {
    const match = PROBE_MARK.exec(code.literalString(row, 1));
    if (match) return Number(match[1]);
  }
  return counterFunction(code)?.bound;
}

const ABOUT_FIRST_OPERAND: readonly number[] = [Op.Store, Op.Decorate, Op.MemberDecorate];

/** What a probe adds has an id above the original's `bound`, or else is about such an id, or in such a function. */
export function isOfProbe(code: InstructionTable, bound: number, row: number): boolean {
  const id = ABOUT_FIRST_OPERAND.includes(code.opcode(row)) ? code.word(row, 1) : code.ids[row];
  return id >= bound || (code.bodyAt(row)?.id ?? 0) >= bound;
}
