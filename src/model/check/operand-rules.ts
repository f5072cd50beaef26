// What each operand of a shader record must refer to. The grammars say only "an id", so the rules go by operand name.
// The build writes them into the kernel's tables too.

import type { Layout } from "../../core/grammar/sets.js";
import { Debug, Tag } from "../../core/grammar/tags.js";
import { Also } from "../../core/scan/pass-protocol.js";
import { isScope } from "../../core/shader/scopes.js";
import { isType } from "../../core/shader/types.js";

export const MOST_WORDS = 0xffff;

export interface Rule {
  wanted: string;
  fits(tag: number): boolean;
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

/** A record of a later version may be anything. */
export function acceptsTag({ fits, required }: Rule, tag: number): boolean {
  return fits(tag) || tag === Tag.ShaderRecord || (tag === Debug.InfoNone && !required);
}

const accepting = (wanted: string, fits: Rule["fits"], also = Also.Nothing): Rule => ({
  wanted,
  fits,
  also,
  required: false,
});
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
        [required(STRING), "Text"],
        [STRING, "Name,File,Linkage Name,Identifier,Path,Compiler Signature,Command-line Arguments,Template Name"],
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
