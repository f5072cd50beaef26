import type { OperandKind, OperandSpans } from "../../core/code/operand-spans.js";

/** An unknown word counts, so that nothing in use is ever removed. */
const ID_KINDS: readonly OperandKind[] = ["id", "type", "result", "unknown"];

/** The ids that an added instruction defines or refers to. */
export function idsInAdded(spans: OperandSpans, words: number[]): number[] {
  const { count, kinds, starts } = spans.read(-1, Uint32Array.from(words));
  return starts.slice(0, count).flatMap((start, at) => (ID_KINDS.includes(kinds[at]) ? words[start] : []));
}
