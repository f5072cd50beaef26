// Reports computing with a local that was never set. A driver may give it any value, and often that is a NaN.
import { cached } from "../../../core/base/collections.js";
import { type Block, findBlocks } from "../../../core/code/blocks.js";
import type { Body } from "../../../core/code/table.js";
import { Op } from "../../../core/grammar/op.generated.js";
import { instructionsOf } from "../../../model/instructions.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import type { Computation } from "./computations.js";
import { Subject } from "./marks.js";
import { isFloat, partsOf, valueOfId } from "./numbers.js";
import type { Origins } from "./origins.js";
import { plainName, type Reporter } from "./reporter.js";

const CHAINS: readonly number[] = [Op.AccessChain, Op.InBoundsAccessChain];

const ALL_PARTS = 0xffffffff;

interface Local {
  /** What may set any part of it, and through which pointer. */
  writes: { row: number; pointer: number }[];
  wholeWrites: number[];
  /** The blocks that can start with some of it unset. */
  unsetIn: Block[];
}

class UnsetValues {
  private readonly blocks = new Map<Body, Block[]>();
  private readonly locals = new Map<number, Local>();
  /** By the row of a variable or a phi: a bit for each part that is unset, or a boolean. */
  private readonly shadows = new Map<number, number>();
  private readonly bool: number;

  constructor(private readonly editor: Editor) {
    this.bool = editor.type("OpTypeBool");
  }

  /** A boolean that says whether a value is unset, and the id that has its name; undefined if it cannot be unset. */
  testOf(id: number): { isUnset: number; named: number } | undefined {
    const { editor, bool } = this;
    const { code } = editor;
    const row = code.rowOf(id);
    const isUndefined = (value: number): boolean => code.opcode(code.rowOf(value)) === Op.Undef;
    if (isUndefined(id)) return { isUnset: editor.constant(bool, true), named: id };
    if (code.opcode(row) === Op.Load) return this.testOfLoad(row);
    const pairs = code.opcode(row) === Op.Phi ? [...code.words(row, 3)] : [];
    if (!pairs.some(isUndefined)) return undefined;
    const shadowed = pairs.map((each, at) => (at % 2 === 1 ? each : editor.constant(bool, isUndefined(each))));
    return {
      isUnset: cached(this.shadows, row, () => editor.before({ row }).add("OpPhi", bool, ...shadowed)),
      named: id,
    };
  }

  /** The bits of the members, elements or components that a pointer to a variable covers. Past 32, they share bits. */
  private maskOf(place: Cursor, pointer: number): number {
    const { editor } = this;
    const { code } = editor;
    const uint = editor.type("OpTypeInt", 32, 0);
    let chain = code.rowOf(pointer);
    while (CHAINS.includes(code.opcode(code.operandRow(chain, 3))) && code.operandRow(chain, 3) < chain)
      chain = code.operandRow(chain, 3);
    const index = CHAINS.includes(code.opcode(chain)) ? code.word(chain, 4) : 0;
    if (code.word(code.typeRow(code.rowOf(index)), 2) !== 32) return editor.uint(ALL_PARTS);
    return place.add(
      "OpShiftLeftLogical",
      uint,
      editor.uint(1),
      place.add("OpBitwiseAnd", uint, index, editor.uint(31)),
    );
  }

  private testOfLoad(row: number): ReturnType<UnsetValues["testOf"]> {
    const { editor } = this;
    const { code } = editor;
    const uint = editor.type("OpTypeInt", 32, 0);
    let variable = code.operandRow(row, 3);
    while (CHAINS.includes(code.opcode(variable)) && code.operandRow(variable, 3) < variable)
      variable = code.operandRow(variable, 3);
    const body = code.bodyAt(variable);
    if (!body || code.opcode(variable) !== Op.Variable || code.length(variable) !== 4) return undefined;
    const { writes, wholeWrites, unsetIn } = cached(this.locals, variable, () => this.localAt(variable, body));
    const home = unsetIn.find(({ start, end }) => row >= start && row < end);
    if (!home || wholeWrites.some((write) => write >= home.start && write < row)) return undefined;
    const unsetOf = (place: Cursor, shadow: number, mask: number): number =>
      place.add("OpBitwiseAnd", uint, place.add("OpLoad", uint, shadow), mask);
    const shadow = cached(this.shadows, variable, () => {
      const parts = partsOf(editor, code.word(code.typeRow(variable), 3))?.count ?? 32;
      const id = editor
        .after({ row: variable })
        .add("OpVariable", editor.type("OpTypePointer", "Function", uint), "Function", editor.uint(2 ** parts - 1));
      for (const write of writes) {
        const place = editor.before(write);
        place.add("OpStore", id, unsetOf(place, id, place.add("OpNot", uint, this.maskOf(place, write.pointer))));
      }
      return id;
    });
    const place = editor.before({ row });
    const unset = unsetOf(place, shadow, this.maskOf(place, code.word(row, 3)));
    return { isUnset: place.add("OpINotEqual", this.bool, unset, editor.uint(0)), named: code.ids[variable] };
  }

  private localAt(variable: number, body: Body): Local {
    const { code, module } = this.editor;
    const writes: Local["writes"] = [];
    const pointers = new Set([code.ids[variable]]);
    for (const pointer of pointers)
      for (const { row } of instructionsOf(module).usesOf(pointer)) {
        if (CHAINS.includes(code.opcode(row))) pointers.add(code.ids[row]);
        else if (code.isExecutable(row) && code.opcode(row) !== Op.Load) writes.push({ row, pointer });
      }
    const wholeWrites = writes.flatMap(({ row, pointer }) => (pointer === code.ids[variable] ? row : []));
    const unsetIn = new Set(cached(this.blocks, body, () => findBlocks(code, body)).slice(0, 1));
    for (const { start, end, successors } of unsetIn)
      if (!wholeWrites.some((write) => write >= start && write < end)) for (const next of successors) unsetIn.add(next);
    return { writes, wholeWrites, unsetIn: [...unsetIn] };
  }
}

export function addUnsetReports(reporter: Reporter, origins: Origins, computations: Computation[]): void {
  const { editor } = reporter;
  const { code } = editor;
  const values = new UnsetValues(editor);
  for (const { row, op, operands } of computations)
    for (const id of new Set(op === "OpBitcast" ? [] : operands)) {
      const test = isFloat(editor, valueOfId(editor, id)) && values.testOf(id);
      if (!test) continue;
      const name = plainName(code.nameOf(test.named) ?? "") || "a local";
      reporter.add(editor.before({ row }), {
        about: code.ids[row],
        values: [],
        guards: [test.isUnset],
        messages: () => [{ format: `${Subject.Unset}: ${op} reads ${name} before it is set`, kept: 1 }],
        conditions(body, _, [holds]) {
          origins.see(body, holds);
          return [{ holds }];
        },
      });
    }
}
