// Where members lie, for producers such as glslang that leave it to the Offset decorations.
import { addTo } from "../base/collections.js";
import { contentType } from "../code/accesses.js";
import { Decorated } from "../code/decorations.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import { Tag } from "../grammar/tags.js";
import type { Cursor, Types } from "./types.js";
import type { Variables } from "./variables.js";

/** Pairs each debug composite with the structs that it describes, by walking both types from every variable. */
export class MemberOffsets {
  /** The ids of the structs, by the row of their DebugTypeComposite. */
  readonly structs = new Map<number, number[]>();

  constructor(
    private readonly code: IndexedCode,
    types: Types,
    variables: Variables,
  ) {
    const pending: [Cursor, number][] = code
      .rowsTagged(Tag.Variable)
      .map((row) => [{ type: variables.storedIn(row)?.type ?? -1, depth: 0 }, contentType(code, row)]);
    const seen = new Set<string>();
    for (const [cursor, type] of pending) {
      const key = `${cursor.type} ${cursor.depth} ${type}`;
      if (cursor.type < 0 || seen.has(key) || pending.length > 4 * code.count + 65536) continue;
      seen.add(key);
      const opcode = code.opcode(type);
      if (opcode === Op.TypePointer) pending.push([cursor, code.operandRow(type, 3)]);
      else if (opcode === Op.TypeArray || opcode === Op.TypeRuntimeArray) {
        types.enterElement(cursor);
        pending.push([cursor, code.operandRow(type, 2)]);
      } else if (opcode === Op.TypeStruct) {
        for (const [member, id] of code.words(type, 2).entries()) {
          const inner = { ...cursor };
          if (types.enterMember(inner, member, code.length(type) - 2) === null) break;
          if (member === 0) addTo(this.structs, types.pointee(cursor.type), code.ids[type]);
          pending.push([inner, code.rowOf(id)]);
        }
      }
    }
  }

  /** In bits. Null if no struct gives one, or if the type is laid out in two ways. */
  of(composite: number, member: number): number | null {
    const { decorations } = this.code;
    const structs = this.structs.get(composite) ?? [];
    const offsets = new Set(structs.flatMap((id) => decorations.value(id, Decorated.Offset, member) ?? []));
    return offsets.size === 1 ? 8 * [...offsets][0] : null;
  }
}
