// The grammar, and check's rules about operands, as the tables that src/core/scan/pass-protocol.ts describes.
import { cached } from "../src/core/base/collections.js";
import { opcodeName } from "../src/core/grammar/names.js";
import { parseNumbered } from "../src/core/grammar/numbered.js";
import { Op } from "../src/core/grammar/op.generated.js";
import { opcodeTable } from "../src/core/grammar/opcode-table.js";
import { ENUMS, SET_SIGNATURES, SIGNATURES } from "../src/core/grammar/operands.generated.js";
import {
  FIRST_OPERAND,
  type InstructionSet,
  knownSets,
  type Layout,
  SET_TAGS,
  SHADER_SET,
  TRANSLATOR_SET,
} from "../src/core/grammar/sets.js";
import { type Enumeration, extendedSignatureOf, type Field, signatureOf } from "../src/core/grammar/signatures.js";
import { Debug, isDebugTag, LAST_TAG, Tag } from "../src/core/grammar/tags.js";
import { Also, GRAMMAR_AT, Kind, OPERANDS_AT, REPEATS, Trait } from "../src/core/scan/pass-protocol.js";
import { layoutVaries } from "../src/core/shader/records.js";
import { acceptsTag, type Rule } from "../src/model/check/operand-rules.js";
import { arityOf, planOf } from "../src/model/check/record-plans.js";

type Entry = [key: number, address: number, name?: string];

const KINDS: Record<string, Kind> = {
  i: Kind.Id,
  t: Kind.Id,
  r: Kind.Result,
  f: Kind.Float,
  c: Kind.Constant,
  s: Kind.Text,
  x: Kind.Extended,
  o: Kind.Opcode,
};
const PLAIN_VALUES = [Op.Undef, Op.Constant, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantNull, Op.ConstantComposite];
const MOST_WORDS = 0xffff;

const opcodes = [...parseNumbered(SIGNATURES).keys()];
// The table of opcodes comes first, and is filled in last.
const words = new Array<number>(1 + 2 * opcodes.length).fill(0);
const placed = new Map<string, number>();
const names = new Map<string, number>();

/** Gives the address. What is there already is shared. */
const place = (content: number[]): number =>
  cached(placed, content.join(), () => GRAMMAR_AT + 4 * (words.push(...content) - content.length));

const nameNumber = (name: string): number => cached(names, name, () => names.size);

function tableOf(entries: Entry[]): number[] {
  const sorted = entries.toSorted((a, b) => (a[0] | 0) - (b[0] | 0));
  return [
    sorted.length,
    ...sorted.flatMap(([key, address, name = ""]) => [key, (address / 4) | (nameNumber(name) << 16)]),
  ];
}

function enumTable(enumeration: Enumeration): number {
  const values = [...parseNumbered(ENUMS[enumeration.name]).keys()];
  const entryOf = (value: number): Entry => [
    value,
    signature(enumeration.get(value)?.parameters),
    enumeration.get(value)?.name,
  ];
  return place(tableOf(values.map(entryOf)));
}

const enumTables = new Map<Enumeration, number>();
function fieldWord({ kinds, enumeration, repeats }: Field): number {
  const [first, second = 0] = kinds.map((kind) => KINDS[kind] ?? Kind.Integer);
  const table =
    enumeration && (enumeration.isMask ? Kind.Mask : Kind.Enum) | (cached(enumTables, enumeration, enumTable) << 9);
  return (table ?? first | (second << 4)) | (repeats ? REPEATS : 0);
}

const signature = (fields: Field[] = [], traits = 0): number => place([traits, ...fields.map(fieldWord), 0]);

function opcodeEntry(opcode: number): Entry {
  const [name, scanned] = [opcodeName(opcode), opcodeTable()[opcode]];
  const isDispensable = PLAIN_VALUES.includes(opcode) || name.startsWith("OpType");
  const traits = scanned | (isDebugTag(scanned >> 2) ? Trait.IsDebug : 0) | (isDispensable ? Trait.IsDispensable : 0);
  return [opcode, signature(signatureOf(opcode), traits), name];
}

/** An operand with no rule need only be defined. */
function ruleAddress(rule: Rule | undefined): number {
  const bits = new Array<number>((LAST_TAG + 1) / 32).fill(0);
  for (let tag = 0; tag <= LAST_TAG; tag++) if (!rule || acceptsTag(rule, tag)) bits[tag >> 5] |= 1 << (tag & 31);
  return place([rule?.also ?? Also.Nothing, ...bits]);
}

function planEntries(set: InstructionSet, number: number): Entry[] {
  const layout = set.layout(number);
  const tag = Debug.InfoNone + number;
  const isAsInGrammar = !layoutVaries(tag) || (set === SHADER_SET && (tag === Debug.Value || tag === Debug.Source));
  if (!layout || !isAsInGrammar) return [];
  const { least, most, operands, onlyInFunctions } = planOf(layout, false);
  const places = ["Source", "Line", "Column", "Indexes"].map((name) => layout.byName.get(name)?.word ?? 0);
  const rules = layout.operands.map(({ word, literal }) =>
    literal ? 0 : ruleAddress(operands.find((each) => each.word === word)?.rule),
  );
  const lengths = [least, most].map((count) => Math.min(FIRST_OPERAND + count, MOST_WORDS));
  return [[number, place([...lengths, Number(onlyInFunctions), ...places, rules.length, ...rules])]];
}

function nameEntries(set: InstructionSet): Entry[] {
  // spirv-as takes a name only with the operands of Khronos's grammar.
  return (set === TRANSLATOR_SET ? [] : set.numbers()).map((number) => {
    const layout = set.layout(number) as Layout;
    return [number, 4 * (FIRST_OPERAND + arityOf(layout, false).least), layout.name];
  });
}

function setAddress(set: InstructionSet): number {
  const { kind, literals, recordCount } = set;
  const numbers = literals === null ? [] : [...parseNumbered(SET_SIGNATURES[literals]).keys()];
  const withLiterals = numbers.map(
    (number): Entry => [number, signature(extendedSignatureOf(literals as string, number))],
  );
  const plans =
    kind === "shader" ? set.numbers().flatMap((number) => (number < recordCount ? planEntries(set, number) : [])) : [];
  const tag = kind === "other" ? Tag.ExtInst : SET_TAGS[kind];
  return place([
    tag,
    recordCount,
    place(tableOf(withLiterals)),
    place(tableOf(plans)),
    place(tableOf(nameEntries(set))),
  ]);
}

/** By a set's position in `knownSets`. */
export const setAddresses: number[] = knownSets().map(setAddress);
words.splice(0, 1 + 2 * opcodes.length, ...tableOf(opcodes.map(opcodeEntry)));
if (GRAMMAR_AT + 4 * words.length > OPERANDS_AT) throw new Error("the grammar has outgrown its room");

export const grammar: Uint8Array = new Uint8Array(Int32Array.from(words).buffer);
export const grammarNames: string = [...names.keys()].join();
