import { cached } from "../../base/collections.js";
import { clip } from "../../base/errors.js";
import { pathKey } from "../../base/paths.js";
import { Op } from "../../grammar/op.generated.js";
import type { InstructionTable, SpirvModule } from "../../index.js";
import { type LexicalScope, parseName, partLabel } from "../../index.js";
import { OperandSpans } from "../../instructions.js";
import { functionText, placeText } from "../describe.js";
import { fingerprints, Hash, printOf } from "./fingerprints.js";
import { Flow } from "./flow.js";

export type FactKind = "layer" | "tensor" | "graph" | "line" | "scope";

/** Something that debug info says of an instruction, by its source identity. Both sides share one object for each. */
export interface Fact {
  kind: FactKind;
  name: string;
  number: number;
}

/** What is said of one instruction. Instructions with the same facts share one of these. */
export interface Facts {
  list: Fact[];
  key: number;
  /** Its line or first layer, as a fact's number; -1 if it has neither. */
  place: number;
  inlined: boolean;
}

export class FactTable {
  private readonly facts = new Map<FactKind, Map<string, Fact>>();
  private count = 0;

  get(kind: FactKind, name: string): Fact {
    return cached(
      cached(this.facts, kind, () => new Map()),
      name,
      () => ({ kind, name, number: this.count++ }),
    );
  }
}

/** One of the two modules, reduced to what each instruction computes and what is said of it. */
export class Side {
  readonly code: InstructionTable;
  readonly prints: Float64Array;
  /** The rows of each function or graph, debug instructions aside. */
  readonly bodies: number[][] = [];
  readonly globals: number[] = [];
  readonly present = new Set<Fact>();
  readonly places = new Set<number>();
  /** No debug info is left, not even a file's name, which is more than a pass takes with dead code. */
  readonly isStripped: boolean;
  private readonly byRow: Facts[] = [];
  private readonly shared = new Map<string, Facts>();
  private readonly numbers = new Map<object | string, number>();
  private readonly hasNames: boolean;
  private readonly spans: OperandSpans;
  private builtFlow?: Flow;

  constructor(
    readonly module: SpirvModule,
    private readonly table: FactTable,
  ) {
    const { code } = module;
    this.code = code;
    this.spans = new OperandSpans(code);
    this.prints = fingerprints(code);
    this.hasNames = code.recordRows("graph").length > 0;
    for (let row = 0; row < code.count; row++) {
      const body = code.bodyAt(row);
      this.byRow.push(this.gather(row));
      if (body?.start === row) this.bodies.push([]);
      if (!code.isDebug(row)) (body ? this.bodies[this.bodies.length - 1] : this.globals).push(row);
    }
    this.isStripped = this.present.size === 0 && code.rowsWith(Op.String).length === 0;
  }

  get flow(): Flow {
    this.builtFlow ??= new Flow(this.code, this.bodies);
    return this.builtFlow;
  }

  facts(row: number): Facts {
    return this.byRow[row];
  }

  /** The operation and the type that it gives or stores, whatever its operands. */
  shape(row: number): number {
    const { code } = this;
    const hash = new Hash().add(code.opcode(row)).add(code.setName(row) ? code.word(row, 4) : 0);
    const value = code.opcode(row) === Op.Store ? code.operandRow(row, 2) : row;
    return hash.add(this.prints[code.typeRow(value)] ?? 0).value;
  }

  /** The operation with its literals, constants and globals, whatever the rest of its operands. */
  outline(row: number): number {
    const { code, prints } = this;
    return printOf(code, this.spans, row, (operand) => (code.bodyAt(operand) ? 0 : (prints[operand] ?? 0)));
  }

  private gather(row: number): Facts {
    const { module, code } = this;
    const location =
      this.hasNames && code.ids[row] !== 0 && !code.isDebug(row) ? module.lookupRow(row, false) : undefined;
    const named: [FactKind, string[]][] = location
      ? [
          [location.op === "OpGraphARM" ? "graph" : "layer", location.names],
          ["tensor", location.tensorNames],
        ]
      : [];
    const line = code.isExecutable(row) ? module.lineOf(row) : null;
    const scope = code.isExecutable(row) ? module.scopeOf(row) : null;
    const numberOf = (value: object | string | null): number =>
      value === null ? -1 : cached(this.numbers, value, () => this.numbers.size);
    const key = `${named.map(([kind, names]) => kind + names.map(numberOf)).join(";")};${numberOf(line)};${numberOf(scope)}`;
    return cached(this.shared, key, () => {
      const list = named.flatMap(([kind, names]) => names.flatMap((name) => this.nameFacts(kind, name)));
      if (line) list.unshift(this.table.get("line", `${pathKey(line.file)}:${line.line}`));
      const place = list[0]?.kind === "line" || list[0]?.kind === "layer" ? list[0].number : -1;
      if (scope) list.push(this.table.get("scope", scopeName(scope)));
      for (const fact of list) this.present.add(fact);
      this.places.add(place);
      return {
        list,
        key: list.reduce((hash, fact) => hash.add(fact.number), new Hash()).value,
        place,
        inlined: !!scope && scope.inlinedAt !== null,
      };
    });
  }

  /** Each part counts alone, so fusing two layers loses neither. */
  private nameFacts(kind: FactKind, name: string): Fact[] {
    return parseName(name)
      .parts.slice(0, 256)
      .map((part) => this.table.get(kind, partLabel(part)));
  }
}

function scopeName({ isFunction, function: name, file, line, column }: LexicalScope): string {
  const place = placeText({ file: pathKey(file ?? "??"), line, column });
  return `${isFunction ? "" : "a block of "}${functionText(name && clip(name, 512))} at ${place}`;
}
