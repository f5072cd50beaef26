import { cached, distinct } from "../../collections.js";
import { clip } from "../../errors.js";
import { Op } from "../../grammar/op.generated.js";
import type { Name } from "../../graph/graph-names.js";
import { partLabel } from "../../graph/names.js";
import type { SpirvModule } from "../../model/module.js";
import { type Instructions, isDebugTag } from "../../module/instructions.js";
import { pathKey } from "../../module/paths.js";
import { Tag } from "../../scan/protocol.js";
import { Debug } from "../../shader/records.js";
import { functionText, placeText } from "../describe.js";
import { fingerprints, Hash } from "./fingerprints.js";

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

const NAME_KINDS = [
  [Tag.DebugOperation, "layer"],
  [Tag.DebugTensor, "tensor"],
  [Tag.DebugGraph, "graph"],
] as const;

/** One of the two modules, reduced to what each instruction computes and what is said of it. */
export class Side {
  readonly code: Instructions;
  readonly prints: Float64Array;
  /** The rows of each function or graph, debug instructions aside. */
  readonly bodies: number[][] = [];
  readonly globals: number[] = [];
  readonly present = new Set<Fact>();
  readonly places = new Set<number>();
  private readonly byRow: Facts[] = [];
  private readonly shared = new Map<string, Facts>();
  private readonly numbers = new Map<object, number>();

  constructor(
    readonly module: SpirvModule,
    private readonly table: FactTable,
  ) {
    const { code } = module.resolver;
    this.code = code;
    this.prints = fingerprints(code);
    let rows = this.globals;
    for (let row = 0; row < code.count; row++) {
      const tag = code.tags[row];
      this.byRow.push(this.gather(isDebugTag(tag) ? -1 : row, rows !== this.globals && this.isCode(row)));
      if (tag === Tag.Function || tag === Tag.Graph) {
        rows = [];
        this.bodies.push(rows);
      }
      if (!isDebugTag(tag)) rows.push(row);
      if (tag === Tag.FunctionEnd || tag === Tag.GraphEnd) rows = this.globals;
    }
  }

  facts(row: number): Facts {
    return this.byRow[row];
  }

  /** The operation and its result type, whatever its operands. */
  shape(row: number): number {
    const { code } = this;
    const hash = new Hash().add(code.opcode(row)).add(code.tags[row] === Tag.ExtInst ? code.word(row, 4) : 0);
    return hash.add(code.ids[row] ? (this.prints[code.operandRow(row, 1)] ?? 0) : 0).value;
  }

  isCode(row: number): boolean {
    const tag = this.code.tags[row];
    return tag !== Tag.Variable && !(tag >= Tag.Function && tag <= Tag.GraphEnd) && this.code.opcode(row) !== Op.Label;
  }

  private gather(row: number, isCode: boolean): Facts {
    const { resolver } = this.module;
    const id = this.code.ids[row] ?? 0;
    const isNamed = resolver.hasGraphRecords && this.code.links.first(id) >= 0;
    const names = isNamed ? NAME_KINDS.map(([tag]) => distinct(resolver.names.of(id, tag))) : [];
    const inShader = row >= 0 && isCode && resolver.hasShaderCode;
    const line = inShader ? resolver.shader.lines.at(row) : null;
    const scope = inShader ? resolver.shader.scopes.at(row) : null;
    const numberOf = (object: object | null): number =>
      object ? cached(this.numbers, object, () => this.numbers.size) : -1;
    const key = `${names.map((each) => each.map(numberOf)).join(";")};${numberOf(line)};${numberOf(scope)}`;
    return cached(this.shared, key, () => {
      const list = names.flatMap((each, at) => each.flatMap((name) => this.nameFacts(NAME_KINDS[at][1], name)));
      if (line) list.unshift(this.table.get("line", `${pathKey(line.file)}:${line.line}`));
      const place = list[0]?.kind === "line" || list[0]?.kind === "layer" ? list[0].number : -1;
      if (scope) list.push(this.table.get("scope", this.scopeName(scope.scope, scope.function)));
      for (const fact of list) this.present.add(fact);
      this.places.add(place);
      return {
        list,
        key: list.reduce((hash, fact) => hash.add(fact.number), new Hash()).value,
        place,
        inlined: !!scope && scope.inlinedAt >= 0,
      };
    });
  }

  /** Each part counts alone, so fusing two layers loses neither. */
  private nameFacts(kind: FactKind, { parts }: Name): Fact[] {
    return parts.slice(0, 256).map((part) => this.table.get(kind, partLabel(part)));
  }

  private scopeName(scope: number, functionName: string | null): string {
    const { records } = this.module.resolver.shader;
    const place = placeText({
      file: pathKey(records.fileOf(scope) ?? "??"),
      line: records.number(scope, "Line"),
      column: records.number(scope, "Column"),
    });
    return `${this.code.tags[scope] === Debug.Function ? "" : "a block of "}${functionText(functionName && clip(functionName, 512))} at ${place}`;
  }
}
