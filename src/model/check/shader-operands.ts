// What each operand of a shader record must refer to. The grammars say only "an id", so the rules go by operand name.

import type { IndexedCode } from "../../core/code/indexed-code.js";
import { Op } from "../../core/grammar/op.generated.js";
import { Producer, producerOf } from "../../core/grammar/producers.js";
import type { Layout } from "../../core/grammar/sets.js";
import { Debug, LAST_TAG, Tag } from "../../core/grammar/tags.js";
import { isScope } from "../../core/shader/scopes.js";
import { isType } from "../../core/shader/types.js";
import type { Checker } from "./checker.js";
import { MOST_WORDS } from "./record-shapes.js";

const enum Also {
  Nothing,
  Integer,
  Void,
  Value,
}

interface Rule {
  wanted: string;
  /** 1 for each tag that is accepted as it is. */
  tags: Uint8Array;
  /** What else is accepted. */
  also: Also;
  /** DebugInfoNone may not stand in for it. */
  required: boolean;
}

/** An operand that is an id, with the words that it can take up. */
export interface IdOperand {
  name: string;
  word: number;
  end: number;
  rule: Rule | undefined;
}

function accepting(wanted: string, accepts: (tag: number) => boolean, also = Also.Nothing): Rule {
  const tags = new Uint8Array(LAST_TAG + 1).map((_, tag) => Number(accepts(tag)));
  return { wanted, tags, also, required: false };
}
const tagged = (wanted: string, ...tags: number[]): Rule => accepting(wanted, (tag) => tags.includes(tag));
const required = (rule: Rule): Rule => ({ ...rule, required: true });
/** A key is an operand's name, or a record's and an operand's where the record makes a difference. */
function listRules(): Map<string, Rule> {
  const STRING = tagged("an OpString", Tag.String);
  const INTEGER = accepting("an integer constant", () => false, Also.Integer);
  const TYPE = accepting("a debug type", isType, Also.Void);
  const SCOPE = accepting("a lexical scope", (tag) => isScope(tag) || isType(tag));
  const FUNCTION = tagged("an OpFunction", Tag.Function);
  const DEBUG_FUNCTION = tagged("a DebugFunction", Debug.Function);
  const LOCAL = tagged("a DebugLocalVariable", Debug.LocalVariable, Debug.InlinedVariable);
  const VALUE = accepting("a value", () => false, Also.Value);

  return new Map<string, Rule>(
    (
      [
        [STRING, "Name,File,Text,Linkage Name,Identifier,Path,Compiler Signature,Command-line Arguments,Template Name"],
        [required(INTEGER), "Line,Column,Line Start,Line End,Column Start,Column End"],
        [
          INTEGER,
          "Version,DWARF Version,Language,Encoding,Flags,Storage Class,Type Qualifier,Tag,Scope Line,Arg Number",
        ],
        [
          INTEGER,
          "Discriminator,OpCode,Size,Offset,Vector Count,DebugTypeVector Component Count,DebugOperation Operands",
        ],
        [
          TYPE,
          "Type,Base Type,Return Type,Parameter Types,Underlying Type,Actual Type,Member Type,Vector Type,Component Type",
        ],
        [SCOPE, "Parent"],
        [
          required(accepting(SCOPE.wanted, (tag) => isScope(tag) || tag === Debug.TypeTemplate)),
          "DebugScope Scope,DebugInlinedAt Scope",
        ],
        [tagged("a DebugSource", Debug.Source), "Source"],
        [tagged("an OpString", Tag.String, Debug.Source), "DebugMacroDef Source,DebugMacroUndef Source"],
        [tagged("a DebugInlinedAt", Debug.InlinedAt), "Inlined At,Inlined"],
        [tagged("a DebugExpression", Debug.Expression), "Expression"],
        [tagged("a DebugOperation", Debug.Operation), "DebugExpression Operands"],
        [tagged("a DebugCompilationUnit", Debug.CompilationUnit), "Compilation Unit"],
        [tagged("a DebugFunctionDeclaration", Debug.FunctionDeclaration), "Declaration"],
        [{ ...SCOPE, wanted: "a member, base or method" }, "Members"],
        [required(LOCAL), "Local Variable,DebugInlinedVariable Variable"],
        [DEBUG_FUNCTION, "Entry Point,DebugFunctionDefinition Function"],
        [FUNCTION, "Definition,DebugFunction Function"],
        [VALUE, "DebugDeclare Variable,DebugValue Value,Indexes"],
      ] as const
    ).flatMap(([rule, keys]) => keys.split(",").map((key): [string, Rule] => [key, rule])),
  );
}

let rules: Map<string, Rule> | undefined;

export function idOperands({ name: record, operands }: Layout): IdOperand[] {
  rules ??= listRules();
  const ruleOf = (name: string): Rule | undefined => rules?.get(`${record} ${name}`) ?? rules?.get(name);
  return operands
    .filter(({ literal }) => !literal)
    .map(({ name, word, quantifier }) => ({
      name,
      word,
      end: quantifier === "*" ? MOST_WORDS : word + 1,
      rule: ruleOf(name),
    }));
}

function accepts(code: IndexedCode, { tags, also }: Rule, row: number): boolean {
  if (also === Also.Integer) return code.integerAt(row) !== null;
  if (also === Also.Value) return code.tags[row] < Tag.DraftRecord && code.word(row, 2) === code.ids[row];
  return tags[code.tags[row]] === 1 || (also === Also.Void && code.opcode(row) === Op.TypeVoid);
}

/** An operand that is not plainly sound, which is not yet to say that it is at fault. */
function checkDoubtful(checker: Checker, row: number, { name, rule }: IdOperand, id: number): void {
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
  // A record of a later version may be anything.
  if (tag === Tag.ShaderRecord) return;
  if (tag === Debug.InfoNone && !rule.required && name !== "Text") return;
  // Producers write these two, and they can be understood, though spirv-val refuses them in the non-semantic set.
  const understood = (name === "Text" && tag === Debug.InfoNone) || (name === "Source" && tag === Tag.String);
  if (!understood || nonSemantic) checker.wrongKind(row, name, target, rule.wanted, understood ? "warning" : "error");
}

/** Gives whether every operand was defined before the record. */
export function checkOperands(checker: Checker, row: number, operands: IdOperand[]): boolean {
  const { code } = checker;
  const start = code.seek(row);
  const { page } = code;
  const length = page[start] >>> 16;
  let isOrdered = true;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    const { rule } = operand;
    for (let word = operand.word; word < operand.end && word < length; word++) {
      const id = page[start + word];
      const target = code.rowOf(id);
      if (target >= row) isOrdered = false;
      if (target < 0 || target >= row || (rule && !accepts(code, rule, target)))
        checkDoubtful(checker, row, operand, id);
    }
  }
  return isOrdered;
}
