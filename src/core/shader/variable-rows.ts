import { Column, NO_WORDS } from "../base/collections.js";
import { contentType } from "../code/accesses.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import { Debug, Tag } from "../grammar/tags.js";
import { LOOSE_GLOBALS } from "./hlsl-names.js";
import type { Records } from "./records.js";

const enum Mark {
  Described = 1,
  Holder,
}

function isNamed({ links, tags, data }: IndexedCode, id: number): boolean {
  let link = links.first(id);
  while (link >= 0 && tags[data.linkRows[link]] !== Tag.Name) link = links.next(link);
  return link >= 0;
}

/** Which rows are variables, and which records say what holds them. It makes no object or string for either. */
export class VariableRows {
  /** Each DebugLocalVariable and DebugGlobalVariable that has a name. */
  readonly described: number[];
  /** What an OpName alone makes a variable of. */
  readonly named: number[];
  /** HLSL's loose uniforms are among those, each as its OpMemberName. This gives the row of the block that holds one. */
  readonly blocks = new Map<number, number>();
  /**
   * For each claim that something holds a variable: the row of its record, 1 + the variable's row, and 1 + the holder's
   * row or 0. First come the globals' own records, the last first; then each DebugDeclare and DebugValue.
   */
  readonly claims: Uint32Array;
  readonly subjects: Uint32Array;
  readonly holders: Uint32Array;

  constructor(records: Records) {
    const { code } = records;
    const marks = new Uint8Array(code.count);
    const [claims, subjects, holders] = [0, 1, 2].map(() => new Column(NO_WORDS));
    const add = (record: number, subject: number, holder: number): void => {
      // DebugInfoNone stands for a value that was optimised away.
      const holds = holder >= 0 && code.tags[holder] < Tag.DraftRecord;
      if (holds) marks[holder] = Mark.Holder;
      claims.push(record);
      subjects.push(subject + 1);
      holders.push(holds ? holder + 1 : 0);
    };
    this.described = code.spans.rows(
      (tag) => tag === Debug.GlobalVariable || tag === Debug.LocalVariable,
      (row) => records.strings.isAt(records.target(row, "Name")),
    );
    for (const column of [claims, subjects, holders]) column.reserve(this.described.length);
    for (const row of this.described.toReversed()) {
      marks[row] = Mark.Described;
      if (code.tags[row] === Debug.GlobalVariable) add(row, row, records.target(row, "Variable"));
    }
    // Where locals are described, the others are the compiler's temporaries.
    const namesLocals = !code.has(Debug.LocalVariable);
    const memory: number[] = [];
    for (const row of code.spans.rows((tag) => tag === Debug.Declare || tag === Debug.Value || tag === Tag.Variable)) {
      if (code.tags[row] === Tag.Variable) {
        if (namesLocals || !code.bodyAt(row)) memory.push(row);
        continue;
      }
      let subject = records.target(row, "Local Variable");
      if (code.tag(subject) === Debug.InlinedVariable) subject = records.target(subject, "Variable");
      if (marks[subject] === Mark.Described)
        add(row, subject, records.target(row, code.tags[row] === Debug.Declare ? "Variable" : "Value"));
    }
    this.named = (code.has(Tag.Function) ? memory : [])
      .filter((row) => marks[row] !== Mark.Holder && isNamed(code, code.ids[row]))
      .flatMap((row) =>
        !code.bodyAt(row) && code.nameOf(code.ids[row]) === LOOSE_GLOBALS ? this.membersOf(code, row) : row,
      );
    this.claims = claims.view();
    this.subjects = subjects.view();
    this.holders = holders.view();
  }

  private membersOf(code: IndexedCode, block: number): number[] {
    const members = code.rowsWith(Op.MemberName).filter((row) => code.operandRow(row, 1) === contentType(code, block));
    for (const row of members) this.blocks.set(row, block);
    return members;
  }
}
