// What each operand of a shader record must refer to. The grammars say only "an id", so the rules go by operand name.

import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import { isNonSemantic, type OperandLayout } from "../grammar/sets.js";
import { Debug, Tag } from "../grammar/tags.js";
import type { Records } from "../shader/records.js";
import { isScope } from "../shader/scopes.js";
import { isType } from "../shader/types.js";
import type { Checker } from "./checker.js";

interface Rule {
  wanted: string;
  accepts(code: IndexedCode, row: number): boolean;
  /** DebugInfoNone may not stand in for it. */
  required?: boolean;
}

const tagged = (wanted: string, ...tags: number[]): Rule => ({
  wanted,
  accepts: (code, row) => tags.includes(code.tags[row]),
});
const required = (rule: Rule): Rule => ({ ...rule, required: true });
/** A key is an operand's name, or a record's and an operand's where the record makes a difference. */
function listRules(): Map<string, Rule> {
  const STRING = tagged("an OpString", Tag.String);
  const INTEGER: Rule = { wanted: "an integer constant", accepts: (code, row) => code.integer(code.ids[row]) !== null };
  const TYPE: Rule = {
    wanted: "a debug type",
    accepts: (code, row) => isType(code.tags[row]) || code.opcode(row) === Op.TypeVoid,
  };
  const SCOPE: Rule = {
    wanted: "a lexical scope",
    accepts: (code, row) => isScope(code.tags[row]) || isType(code.tags[row]),
  };
  const FUNCTION = tagged("an OpFunction", Tag.Function);
  const DEBUG_FUNCTION = tagged("a DebugFunction", Debug.Function);
  const LOCAL = tagged("a DebugLocalVariable", Debug.LocalVariable, Debug.InlinedVariable);
  const VALUE: Rule = {
    wanted: "a value",
    accepts: (code, row) => code.tags[row] < Tag.DraftRecord && code.word(row, 2) === code.ids[row],
  };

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
          required({
            ...SCOPE,
            accepts: (code, row) => isScope(code.tags[row]) || code.tags[row] === Debug.TypeTemplate,
          }),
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

function checkOperand(
  checker: Checker,
  row: number,
  name: string,
  id: number,
  rule: Rule | undefined,
  nonSemantic: boolean,
): void {
  const { code } = checker;
  const target = checker.resolve(row, name, id, !nonSemantic || code.opcode(row) === Op.ExtInstWithForwardRefsKHR);
  if (target < 0 || !rule || rule.accepts(code, target)) return;
  const tag = code.tags[target];
  // A record of a later version may be anything.
  if (tag === Tag.ShaderRecord) return;
  if (tag === Debug.InfoNone && !rule.required && name !== "Text") return;
  // Producers write these two, and they can be understood, though spirv-val refuses them in the non-semantic set.
  const understood = (name === "Text" && tag === Debug.InfoNone) || (name === "Source" && tag === Tag.String);
  if (!understood || nonSemantic) checker.wrongKind(row, name, target, rule.wanted, understood ? "warning" : "error");
}

export function checkOperands(checker: Checker, records: Records, row: number): void {
  const { code } = checker;
  const layout = records.layout(row);
  const nonSemantic = isNonSemantic(code.setOf(row)?.name ?? "");
  const check = ({ name, word, quantifier }: OperandLayout): void => {
    rules ??= listRules();
    const rule = rules.get(`${layout?.name} ${name}`) ?? rules.get(name);
    const end = quantifier === "*" ? code.length(row) : Math.min(word + 1, code.length(row));
    for (let at = word; at < end; at++) checkOperand(checker, row, name, code.word(row, at), rule, nonSemantic);
  };
  for (const operand of layout?.operands ?? []) if (!operand.literal) check(operand);
}
