// The names that SPIRV-Tools prints in place of ids, as far as they come from the program: OpName and built-ins.
import type { SpirvModule } from "../model/module.js";
import { operandsOf } from "../module/operands.js";
import { Tag } from "../scan/protocol.js";

const BUILT_IN = 11;

export function friendlyNames({ resolver: { code } }: SpirvModule): Map<number, string> {
  const names = new Map<number, string>();
  const used = new Set<string>();
  const nextSuffix = new Map<string, number>();
  const save = (id: number, base: string): void => {
    if (names.has(id)) return;
    let name = base;
    for (let suffix = nextSuffix.get(base) ?? 0; used.has(name); nextSuffix.set(base, ++suffix))
      name = `${base}_${suffix}`;
    used.add(name);
    names.set(id, name);
  };
  for (const row of code.rowsTagged(Tag.Name)) {
    const bytes = code.stringBytes(row, 2);
    // Each byte outside the identifier characters becomes one underscore.
    const safe = bytes.length > 256 ? String(code.word(row, 1)) : String.fromCharCode(...bytes).replace(/\W/g, "_");
    save(code.word(row, 1), safe || "_");
  }
  for (const row of code.rowsTagged(Tag.Decorate)) {
    if (code.word(row, 2) !== BUILT_IN) continue;
    const builtIn = operandsOf(code, row)[2]?.name ?? "";
    const keepsName = /^(Subgroup|Global(Size|Offset|Linear)|WorkDim|Enqueued|Num(Enqueued)?Subgroups)/.test(builtIn);
    save(
      code.word(row, 1),
      keepsName ? builtIn : `gl_${builtIn.replace(/Id$/, "ID").replace("Workgroup", "WorkGroup")}`,
    );
  }
  return names;
}
