// The operands that each instruction and enumerant takes. Only the instruction layer loads these tables.
import { cached } from "../base/collections.js";
import { parseNumbered } from "./numbered.js";
import { BIT_ENUMS, ENUMS, SET_SIGNATURES, SIGNATURES } from "./operands.generated.js";

/** One operand of a signature, or both halves of a pair. */
export interface Field {
  name: string;
  /** A letter of the generated table or, for an enum, "e". */
  kinds: string[];
  enumeration?: Enumeration;
  repeats: boolean;
  isRequired: boolean;
}

export interface Enumerant {
  name: string;
  parameters: Field[];
}

export class Enumeration {
  readonly isMask: boolean;
  private readonly entries: Map<number, string>;
  private readonly parsed = new Map<number, Enumerant>();

  constructor(readonly name: string) {
    this.isMask = BIT_ENUMS.includes(name);
    this.entries = parseNumbered(ENUMS[name]);
  }

  get(value: number): Enumerant | undefined {
    const entry = this.parsed.has(value) ? "" : this.entries.get(value);
    if (entry) {
      const [name, ...fields] = entry.split(",");
      this.parsed.set(value, { name, parameters: fields.map(parseField) });
    }
    return this.parsed.get(value);
  }

  /** The enumerant of a value, or of each bit of a mask; undefined for one that the grammar lacks. */
  enumerantsIn(value: number): (Enumerant | undefined)[] {
    if (value === 0 || !this.isMask) return [this.get(value)];
    const enumerants: (Enumerant | undefined)[] = [];
    for (let rest = value; rest !== 0; rest &= rest - 1) enumerants.push(this.get((rest & -rest) >>> 0));
    return enumerants;
  }

  valueNamed(name: string): number | undefined {
    return [...this.entries.keys()].find((value) => this.get(value)?.name === name);
  }
}

const enumerations = new Map<string, Enumeration>();

function enumerationNamed(name: string): Enumeration {
  return cached(enumerations, name, () => new Enumeration(name));
}

/** A field is a kind, then a space and a name if it has one. A kind that ends in `*` repeats, one in `?` is optional, and `+` joins a pair. */
function parseField(text: string): Field {
  const [, kind, quantifier, name] = /^([^ *?]+)([*?]?) ?(.*)$/.exec(text) ?? [];
  const [repeats, isRequired] = [quantifier === "*", quantifier === ""];
  if (!Object.hasOwn(ENUMS, kind)) return { name, kinds: kind.split("+"), enumeration: undefined, repeats, isRequired };
  return {
    name: name || kind.replace(/.*:/, ""),
    kinds: ["e"],
    enumeration: enumerationNamed(kind),
    repeats,
    isRequired,
  };
}

class Signatures {
  private readonly entries: Map<number, string>;
  private readonly parsed: (Field[] | undefined)[] = [];

  constructor(table: readonly string[]) {
    this.entries = parseNumbered(table);
  }

  get(number: number): Field[] | undefined {
    if (!this.parsed[number] && this.entries.has(number))
      this.parsed[number] = this.entries.get(number)?.split(",").filter(Boolean).map(parseField);
    return this.parsed[number];
  }
}

let core: Signatures | undefined;
const sets = new Map<string, Signatures>();

/** Undefined for an opcode that the grammar lacks. */
export function signatureOf(opcode: number): Field[] | undefined {
  core ??= new Signatures(SIGNATURES);
  return core.get(opcode);
}

/** Of an extended instruction that has a literal. All the operands of any other are ids. */
export function extendedSignatureOf(table: string, number: number): Field[] | undefined {
  return cached(sets, table, () => new Signatures(SET_SIGNATURES[table])).get(number);
}
