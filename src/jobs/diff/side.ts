import { Column, lastAtOrBelow, NO_WORDS } from "../../core/base/collections.js";
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";
import type { SpirvModule } from "../../model/module.js";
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
  readonly globals: Uint32Array;
  /** By row: the fingerprints of the globals. Unchanged code needs no others. */
  readonly globalPrints: Float64Array;
  /** No debug info is left, not even a file's name, which is more than a pass takes with dead code. */
  readonly isStripped: boolean;
  private readonly rows: Uint32Array;
  private readonly built: { flow?: Flow; prints?: Float64Array } = {};

  constructor(
    readonly module: SpirvModule,
    table: FactTable,
  ) {
    const { code } = module;
    this.code = code;
    this.rows = rowsOfCode(code);
    this.printer = new Printer(code);
    this.globals = this.splitBodies();
    this.globalPrints = this.printer.printAll(this.globals);
    this.facts = new RowFacts(module, table);
    this.isStripped = this.facts.present.size === 0 && code.rowsWith(Op.String).length === 0;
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
    return this.printer.print(row, this.globalPrints);
  }

  /** Fills `bodies`, and gives the other rows. */
  private splitBodies(): Uint32Array {
    const { rows } = this;
    const globals = new Column(NO_WORDS);
    let at = 0;
    for (const { start, end } of this.code.bodies) {
      const from = lastAtOrBelow(rows, start);
      if (from > at) globals.append(rows.subarray(at, from));
      at = lastAtOrBelow(rows, end - 1) + 1;
      this.bodies.push(rows.subarray(from, at));
    }
    globals.append(rows.subarray(at));
    return globals.view();
  }
}
