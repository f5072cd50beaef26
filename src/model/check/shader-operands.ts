import type { IndexedCode } from "../../core/code/indexed-code.js";
import { Op } from "../../core/grammar/op.generated.js";
import { Producer, producerOf } from "../../core/grammar/producers.js";
import { Debug, Tag } from "../../core/grammar/tags.js";
import { Also } from "../../core/scan/pass-protocol.js";
import type { Checker } from "./checker.js";
import { acceptsTag, type IdOperand, type Rule } from "./operand-rules.js";

function accepts(code: IndexedCode, rule: Rule, row: number): boolean {
  if (acceptsTag(rule, code.tags[row])) return true;
  if (rule.also === Also.Integer) return code.integerAt(row) !== null;
  if (rule.also === Also.Value) return code.tags[row] < Tag.DraftRecord && code.word(row, 2) === code.ids[row];
  return rule.also === Also.Void && code.opcode(row) === Op.TypeVoid;
}

function checkOperand(checker: Checker, row: number, { name, rule }: IdOperand, id: number): void {
  const { code } = checker;
  const nonSemantic = code.setOf(row)?.nonSemantic;
  if (name === "Arg Number" && producerOf(code.data.generator) === Producer.Translator && code.integer(id) === null) {
    checker.error(
      row,
      "operand-kind",
      `${name} must be the id of a constant, but the producer wrote the literal ${id}, as the LLVM translator 19 does`,
    );
    return;
  }
  const target = checker.resolve(row, name, id, !nonSemantic || code.opcode(row) === Op.ExtInstWithForwardRefsKHR);
  if (target < 0 || !rule || accepts(code, rule, target)) return;
  const tag = code.tags[target];
  // Producers write these two, and they can be understood, though spirv-val refuses them in the non-semantic set.
  const understood = (name === "Text" && tag === Debug.InfoNone) || (name === "Source" && tag === Tag.String);
  if (!understood || nonSemantic) checker.wrongKind(row, name, target, rule.wanted, understood ? "warning" : "error");
}

/** Gives whether every operand was defined before the record. */
export function checkOperands(checker: Checker, row: number, operands: IdOperand[]): boolean {
  const words = checker.code.words(row);
  let isOrdered = true;
  for (const operand of operands)
    for (const id of words.subarray(operand.word, operand.end)) {
      if (checker.code.rowOf(id) >= row) isOrdered = false;
      checkOperand(checker, row, operand, id);
    }
  return isOrdered;
}
