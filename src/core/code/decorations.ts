import { addTo } from "../base/collections.js";
import { Op } from "../grammar/op.generated.js";
import type { InstructionTable } from "./table.js";

/** The decorations that the debug maps read. */
export const enum Decorated {
  Block = 2,
  BufferBlock = 3,
  BuiltIn = 11,
  Patch = 15,
  Location = 30,
  Component = 31,
  Binding = 33,
  DescriptorSet = 34,
  Offset = 35,
}

/** Where a decoration is stated. */
export interface DecorationSite {
  row: number;
  /** The word that holds which decoration it is. Its parameters follow. */
  word: number;
  /** The struct member that it is for; null if it is for the id itself. */
  member: number | null;
}

const OF_MEMBERS: readonly number[] = [Op.MemberDecorate, Op.MemberDecorateString, Op.MemberDecorateIdEXT];
const OF_IDS: readonly number[] = [Op.Decorate, Op.DecorateString, Op.DecorateId];
/** Each group can be applied many times, so a small module could otherwise make a huge index. */
const MOST_IN_GROUP = 64;

/** Decorations and member names, by the id that they are for. Groups are applied to their targets. */
export class Decorations {
  private readonly sites = new Map<number, DecorationSite[]>();
  private readonly values = new Map<string, number>();
  private readonly memberNames = new Map<string, number>();

  constructor(private readonly code: InstructionTable) {
    const groupUses: number[] = [];
    for (const row of code.rowsWith(
      ...OF_IDS,
      ...OF_MEMBERS,
      Op.MemberName,
      Op.GroupDecorate,
      Op.GroupMemberDecorate,
    )) {
      const opcode = code.opcode(row);
      const target = code.word(row, 1);
      if (opcode === Op.MemberName) this.memberNames.set(`${target} ${code.word(row, 2)}`, row);
      else if (OF_IDS.includes(opcode)) this.add(target, { row, word: 2, member: null });
      else if (OF_MEMBERS.includes(opcode)) this.add(target, { row, word: 3, member: code.word(row, 2) });
      else groupUses.push(row);
    }
    for (const row of groupUses) {
      const group = this.of(code.word(row, 1)).slice(0, MOST_IN_GROUP);
      const hasMembers = code.opcode(row) === Op.GroupMemberDecorate;
      for (let at = 2; at < code.length(row); at += hasMembers ? 2 : 1) {
        const member = hasMembers ? code.word(row, at + 1) : null;
        for (const site of group) this.add(code.word(row, at), { ...site, member });
      }
    }
  }

  of(id: number): readonly DecorationSite[] {
    return this.sites.get(id) ?? [];
  }

  /** A decoration's first parameter; null if the id or member does not have it. */
  value(id: number, decoration: Decorated, member: number | null = null): number | null {
    return this.values.get(`${id} ${decoration} ${member}`) ?? null;
  }

  memberName(struct: number, member: number): string | null {
    const row = this.memberNames.get(`${struct} ${member}`);
    return row === undefined ? null : this.code.literalString(row, 3);
  }

  private add(target: number, site: DecorationSite): void {
    const { code } = this;
    if (code.length(site.row) <= site.word) return;
    addTo(this.sites, target, site);
    this.values.set(`${target} ${code.word(site.row, site.word)} ${site.member}`, code.word(site.row, site.word + 1));
  }
}
