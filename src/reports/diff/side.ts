import { lastAtOrBelow } from "../../base/collections.js";
import { Op } from "../../grammar/op.generated.js";
import type { InstructionTable, SpirvModule } from "../../index.js";
import type { FactTable } from "./fact-table.js";
import { hashOf, Printer } from "./fingerprints.js";
import { Flow } from "./flow.js";
import { RowFacts } from "./row-facts.js";

function rowsOfCode(code: InstructionTable): Uint32Array {
  const rows = new Uint32Array(code.count);
  let count = 0;
  for (let row = 0; row < code.count; row++) if (!code.isDebug(row)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** One of the two modules, reduced to what each instruction computes and what is said of it. */
export class Side {
  readonly code: InstructionTable;
  readonly printer: Printer;
  readonly facts: RowFacts;
  /** The rows of each function or graph, debug instructions aside. */
  readonly bodies: Uint32Array[] = [];
  readonly globals: number[] = [];
  /** The fingerprints of the globals, and of each body's first row. Unchanged code needs no others. */
  readonly globalPrints: Float64Array;
  /** No debug info is left, not even a file's name, which is more than a pass takes with dead code. */
  readonly isStripped: boolean;
  private readonly rows: Uint32Array;
  private readonly built: { flow?: Flow; prints?: Float64Array; outside?: Float64Array } = {};

  constructor(
    readonly module: SpirvModule,
    table: FactTable,
  ) {
    const { code } = module;
    this.code = code;
    this.rows = rowsOfCode(code);
    this.printer = new Printer(code);
    this.globalPrints = this.printer.printAll(this.splitBodies());
    this.facts = new RowFacts(module, table);
    this.isStripped = this.facts.present.facts.length === 0 && code.rowsWith(Op.String).length === 0;
  }

  get flow(): Flow {
    this.built.flow ??= new Flow(this.code, this.printer, this.bodies);
    return this.built.flow;
  }

  /** For each row, a hash of what it computes from what. Ids and debug info play no part, so renumbering changes nothing. */
  get prints(): Float64Array {
    this.built.prints ??= this.printer.printAll(this.rows);
    return this.built.prints;
  }

  /** The fingerprint of a value's type; 0 if it has none. */
  typeOf(row: number): number {
    return this.globalPrints[this.code.typeRow(row)] ?? 0;
  }

  /** The operation and the type that it gives or stores, whatever its operands. */
  shape(row: number): number {
    const { code } = this;
    const opcode = code.opcode(row);
    const operation = hashOf(opcode, code.setName(row) ? code.word(row, 4) : 0);
    return hashOf(operation, this.typeOf(opcode === Op.Store ? code.operandRow(row, 2) : row));
  }

  /** The operation with its literals, constants and globals, whatever the rest of its operands. */
  outline(row: number): number {
    if (!this.built.outside) {
      this.built.outside = this.globalPrints.slice();
      for (const rows of this.bodies) this.built.outside[rows[0]] = 0;
    }
    return this.printer.print(row, this.built.outside);
  }

  /** Fills `globals` and `bodies`, and gives the globals with each body's first row. */
  private splitBodies(): Uint32Array {
    const { rows, globals } = this;
    const outer: number[] = [];
    let at = 0;
    const takeGlobals = (end: number): void => {
      for (; at < rows.length && rows[at] < end; at++) {
        globals.push(rows[at]);
        outer.push(rows[at]);
      }
    };
    for (const { start, end } of this.code.bodies) {
      takeGlobals(start);
      outer.push(start);
      const from = at;
      at = lastAtOrBelow(rows, end - 1) + 1;
      this.bodies.push(rows.subarray(from, at));
    }
    takeGlobals(this.code.count);
    return Uint32Array.from(outer);
  }
}
