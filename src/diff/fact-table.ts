import { Column, cached } from "../base/collections.js";
import { clip } from "../base/errors.js";
import type { InstructionTable } from "../code/table.js";
import { PairTable } from "../export/pair-table.js";
import { TextTable } from "../export/text-table.js";
import { parseName, partLabel } from "../graph/names.js";
import type { Line } from "../shader/lines.js";
import type { LexicalScope } from "../shader/scopes.js";
import { pathKey } from "../sources/paths.js";
import { functionText, placeText } from "../text/describe.js";

export type FactKind = "layer" | "tensor" | "graph" | "line" | "scope";

/** Something that debug info says of an instruction, by its source identity. Its low bits are its kind. */
export type Fact = number;
/** Several facts in order, as one number. Equal lists are equal numbers, and a list of one is that fact. */
export type FactList = number;

export const enum Kind {
  Layer,
  Tensor,
  Graph,
  Line,
  Scope,
}

export const NO_FACTS: FactList = -1;
export const KIND_NAMES: readonly FactKind[] = ["layer", "tensor", "graph", "line", "scope"];
const KIND_BITS = 3;
const MOST_PARTS = 256;

export const kindOf = (fact: Fact): Kind => fact & ((1 << KIND_BITS) - 1);
export const factOf = (kind: Kind, number: number): Fact => (number << KIND_BITS) | kind;

const ownerText = (name: string | null): string => functionText(name && clip(name, 512));

function scopeText({ isFunction, function: name, file, line, column }: LexicalScope): string {
  const place = placeText({ file: pathKey(file ?? "??"), line, column });
  return `${isFunction ? "" : "a block of "}${ownerText(name)} at ${place}`;
}

/** Numbers the facts of both sides alike. Text is made only for those that are reported. */
export class FactTable {
  readonly texts: TextTable;
  /** A file's text and a line. */
  private readonly lines = new PairTable();
  /** A list, and the fact that follows it. */
  private readonly lists = new PairTable();
  private readonly firsts = new Column(new Uint32Array(0));
  /** A scope is a pair of `halves`: its function and file, and its line and column. */
  private readonly scopes = new PairTable();
  private readonly halves = new PairTable();
  private readonly described: LexicalScope[] = [];
  private readonly functions = new Map<string | null, number>();
  private readonly files = new Map<string, number>();
  private readonly parts = new Map<number, number[]>();

  constructor(modules: InstructionTable[]) {
    this.texts = new TextTable(modules);
  }

  line({ file, line }: Line): Fact {
    return factOf(Kind.Line, this.lines.add(this.fileText(file), line | 0));
  }

  scope(scope: LexicalScope): Fact {
    const { halves, described } = this;
    const { isFunction, function: name, file, line, column } = scope;
    const owner = this.functions.get(name) ?? cached(this.functions, name, () => this.texts.add(ownerText(name)));
    const place = halves.add((line ?? 0) | 0, (column ?? 0) | 0);
    const number = this.scopes.add(halves.add(2 * owner + Number(isFunction), this.fileText(file ?? "??")), place);
    described[number] ??= scope;
    return factOf(Kind.Scope, number);
  }

  /** The texts of a name's parts. Each counts alone, so fusing two layers loses neither. */
  partsOf(name: number): number[] {
    const { texts } = this;
    return cached(this.parts, name, () =>
      parseName(texts.text(name))
        .parts.slice(0, MOST_PARTS)
        .map((part) => texts.add(partLabel(part))),
    );
  }

  nameOf(fact: Fact): string {
    const { texts, lines } = this;
    const number = fact >> KIND_BITS;
    if (kindOf(fact) === Kind.Scope) return scopeText(this.described[number]);
    if (kindOf(fact) !== Kind.Line) return texts.text(number);
    return `${texts.text(lines.first(number))}:${lines.second(number) >>> 0}`;
  }

  append(list: FactList, fact: Fact): FactList {
    if (list === NO_FACTS) return fact;
    const number = this.lists.add(list, fact);
    if (number === this.firsts.length) this.firsts.push(this.firstIn(list));
    return -2 - number;
  }

  /** NO_FACTS for an empty list. */
  firstIn(list: FactList): Fact {
    return list < NO_FACTS ? this.firsts.data[-2 - list] : list;
  }

  factsIn(list: FactList): Fact[] {
    const facts: Fact[] = [];
    let rest = list;
    for (; rest < NO_FACTS; rest = this.lists.first(-2 - rest)) facts.push(this.lists.second(-2 - rest));
    if (rest !== NO_FACTS) facts.push(rest);
    return facts.reverse();
  }

  private fileText(file: string): number {
    return this.files.get(file) ?? cached(this.files, file, () => this.texts.add(pathKey(file)));
  }
}

/** A set that keeps its order. */
export class FactSet {
  private members = new Uint8Array(0);
  private readonly order = new Column(new Uint32Array(0));

  get facts(): Uint32Array {
    return this.order.view();
  }

  has(fact: Fact): boolean {
    return fact < this.members.length && this.members[fact] === 1;
  }

  add(fact: Fact): void {
    if (this.has(fact)) return;
    if (fact >= this.members.length) {
      const grown = new Uint8Array(2 * fact + 1024);
      grown.set(this.members);
      this.members = grown;
    }
    this.members[fact] = 1;
    this.order.push(fact);
  }
}
