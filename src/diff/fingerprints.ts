import type { OperandKind } from "../code/operand-spans.js";
import { OperandSpans } from "../code/operand-spans.js";
import type { InstructionTable } from "../code/table.js";
import { PairTable } from "../export/pair-table.js";
import { WordCursor } from "../export/word-cursor.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";

// A hash is two 32-bit lanes, folded into one exact double, so that collisions are out of reach for real modules.
const LOW_SEED = 0x811c9dc5 | 0;
const HIGH_SEED = 0x9e3779b9 | 0;

export const topOf = (value: number): number => Math.floor(value / 2 ** 32) | 0;
const folded = (low: number, high: number): number => (high >>> 12) * 2 ** 32 + (low >>> 0);

function mixLow(low: number, bottom: number, top: number): number {
  const product = Math.imul(low ^ bottom ^ Math.imul(top, 0x27d4eb2f), 0x01000193);
  return product ^ (product >>> 15);
}

function mixHigh(high: number, bottom: number, top: number): number {
  const product = Math.imul(high + (bottom ^ Math.imul(top, 0x27d4eb2f)) + top, 0x85ebca6b);
  return product ^ (product >>> 13);
}

export class Hash {
  private low = LOW_SEED;
  private high = HIGH_SEED;

  add(value: number): this {
    this.low = mixLow(this.low, value | 0, topOf(value));
    this.high = mixHigh(this.high, value | 0, topOf(value));
    return this;
  }

  get value(): number {
    return folded(this.low, this.high);
  }
}

export function hashOf(first: number, second: number): number {
  const firstTop = topOf(first);
  const secondTop = topOf(second);
  return folded(
    mixLow(mixLow(LOW_SEED, first | 0, firstTop), second | 0, secondTop),
    mixHigh(mixHigh(HIGH_SEED, first | 0, firstTop), second | 0, secondTop),
  );
}

export function textHash(text: string): number {
  const hash = new Hash();
  for (let at = 0; at < text.length; at++) hash.add(text.charCodeAt(at));
  return hash.value;
}

/** What a word of an instruction is. */
const enum Role {
  Literal,
  Result,
  Type,
  Id,
}

const ROLES: Partial<Record<OperandKind, Role>> = { result: Role.Result, type: Role.Type, id: Role.Id };
/** The value of one of these decides what the words after it are. */
const STEERING: OperandKind[] = ["enum", "string", "opcode"];

/** Hashes instructions. The grammar is walked once for each form of instruction, not for each instruction. */
export class Printer {
  private readonly spans: OperandSpans;
  private readonly cursor: WordCursor;
  /** The last `values`, and the halves of their bits, which are cheaper to mix than their digits. */
  private values?: Float64Array;
  private halves: Int32Array = new Int32Array(0);
  /** The rows of the body that is being hashed, if one is, and the position of each. */
  private bodyStart = 0;
  private bodyLength = 0;
  private positions = new Int32Array(0);
  /** An instruction's first word and, if it is extended, its set and number. */
  private readonly forms = new PairTable();
  private readonly extended = new PairTable();
  /** By form; null where instructions of one form may differ. */
  private readonly roles: (Role[] | null)[] = [];

  constructor(private readonly code: InstructionTable) {
    this.spans = new OperandSpans(code);
    this.cursor = new WordCursor(code);
  }

  /** A hash of one instruction. `values` has the number that stands for each row it uses, or for that row's source. */
  print(row: number, values: Float64Array, sources?: Int32Array): number {
    if (values !== this.values) this.halves = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
    this.values = values;
    const { code, cursor, halves, bodyStart, bodyLength, positions } = this;
    const start = cursor.seek(row);
    const { words } = cursor;
    const roles = this.rolesOf(row, words, start);
    const opcode = words[start] & 0xffff;
    // Whether a callee is defined before or after its call must not matter.
    const callee = opcode === Op.FunctionCall ? 3 : -1;
    let low = mixLow(LOW_SEED, opcode, 0);
    let high = mixHigh(HIGH_SEED, opcode, 0);
    for (let at = 1; at < roles.length; at++) {
      const role = roles[at];
      if (role === Role.Result || at === callee) continue;
      let bottom = words[start + at] | 0;
      let top = 0;
      if (role !== Role.Literal) {
        const operand = code.rowOf(words[start + at]);
        const source = sources && operand >= 0 ? sources[operand] : operand;
        const isLocal = (source - bodyStart) >>> 0 < bodyLength;
        bottom = isLocal ? positions[source - bodyStart] : source < 0 ? 0 : halves[2 * source];
        top = isLocal || source < 0 ? 0 : halves[2 * source + 1];
      }
      low = mixLow(low, bottom, top);
      high = mixHigh(high, bottom, top);
    }
    return folded(low, high);
  }

  /** By row: the hash of each of `rows`, in which those before it stand for their own hashes. */
  printAll(rows: Uint32Array): Float64Array {
    const prints = new Float64Array(this.code.count);
    for (let at = 0; at < rows.length; at++) prints[rows[at]] = this.print(rows[at], prints);
    return prints;
  }

  /** One hash of a body, given those of the globals. Its own rows count by position, as locals of one type are alike. */
  printBody(rows: Uint32Array, globals: Float64Array): number {
    this.enter(rows);
    const hash = this.printEach(rows, globals);
    this.bodyLength = 0;
    return hash;
  }

  /** The rows of an instruction's id operands, its type aside. */
  operands(row: number): number[] {
    const start = this.cursor.seek(row);
    const roles = this.rolesOf(row, this.cursor.words, start);
    const rows: number[] = [];
    for (let at = 1; at < roles.length; at++) if (roles[at] === Role.Id) rows.push(this.code.operandRow(row, at));
    return rows;
  }

  private enter(rows: Uint32Array): void {
    this.bodyStart = rows[0];
    this.bodyLength = rows[rows.length - 1] + 1 - rows[0];
    if (this.positions.length < this.bodyLength) this.positions = new Int32Array(2 * this.bodyLength);
    const positions = this.positions.fill(0, 0, this.bodyLength);
    for (let at = 0; at < rows.length; at++) positions[rows[at] - rows[0]] = at + 1;
  }

  private printEach(rows: Uint32Array, values: Float64Array): number {
    const hash = new Hash();
    for (let at = 0; at < rows.length; at++) hash.add(this.print(rows[at], values));
    return hash.value;
  }

  private rolesOf(row: number, words: Uint32Array, start: number): Role[] {
    const head = words[start] | 0;
    const opcode = head & 0xffff;
    const isExtended =
      (opcode === Op.ExtInst || opcode === Op.ExtInstWithForwardRefsKHR) && head >>> 16 >= FIRST_OPERAND;
    const form = this.forms.add(head, isExtended ? this.extended.add(words[start + 3] | 0, words[start + 4] | 0) : 0);
    return this.roles[form] ?? this.split(row, form);
  }

  private split(row: number, form: number): Role[] {
    const { count, kinds, starts, words } = this.spans.read(row);
    const roles: Role[] = [Role.Literal];
    // The width of a switch's labels is its selector's.
    let isFixed = (words[0] & 0xffff) !== Op.Switch;
    for (let index = 0; index < count; index++) {
      for (let at = starts[index]; at < starts[index + 1]; at++) roles.push(ROLES[kinds[index]] ?? Role.Literal);
      if (starts[index] < words.length - 1 && STEERING.includes(kinds[index])) isFixed = false;
    }
    this.roles[form] = isFixed ? roles : null;
    return roles;
  }
}
