// The header and module table of a VGF: arm/ai-ml-sdk-vgf-library, src/header.hpp and schema/vgf.fbs.
import { hasAscii, u32At, u64At } from "../../base/bytes.js";
import { SpirvError } from "../../base/errors.js";
import { limitExceeded } from "../../base/limits.js";
import type { Parse } from "../../io/reader.js";
import { type FlatBuffer, type Range, type Table, unlessDamaged } from "../flatbuffer.js";
import type { Context, FoundEntry } from "../found.js";

export const VGF_HEADER_BYTES = 128;
export const SECTION_ENTRIES_AT = 16;
const OLD_MAGIC = 0xf0e1d2c3;
const SECTION_NAMES = ["module table", "model sequence", "resource table", "constant section"];

export const enum ModuleSlot {
  Type,
  Name,
  EntryPoint,
  CodeKind,
  Code,
}
export const SPIRV_CODE = 1;
export const LAST_CODE_KIND = 3;

export interface Section {
  start: number;
  end: number;
  what: string;
}

export function isVgf(start: Uint8Array): boolean {
  return hasAscii(start, 0, "VGF1") || u32At(start, 0) === OLD_MAGIC;
}

/** The four sections, in header order, as ranges of the file. The VGF lies from `base` to `end`. */
export function parseSections(header: Uint8Array, base: number, end: number): Section[] {
  const sections: Section[] = [];
  for (const [number, name] of SECTION_NAMES.entries()) {
    const entry = SECTION_ENTRIES_AT + 16 * number;
    const start = base + u64At(header, entry);
    const section = { start, end: start + u64At(header, entry + 8), what: `the VGF's ${name}` };
    const damaged = (fault: string): SpirvError =>
      new SpirvError("bad-container", `${section.what} ${fault}`, base + entry);
    if (section.end > Math.min(end, Number.MAX_SAFE_INTEGER)) throw damaged("lies past the end of the VGF");
    if (section.end > start) {
      if (start < base + VGF_HEADER_BYTES) throw damaged("overlaps the header");
      const other = sections.find((each) => each.end > each.start && each.start < section.end && start < each.end);
      if (other) throw damaged(`overlaps ${other.what}`);
    }
    sections.push(section);
  }
  return sections;
}

/** Null for a placeholder: converters write nothing, or the single word 0, where the application will supply the code. */
function* codeOf({ reader }: Context, buffer: FlatBuffer, entry: Table, elementSize: number): Parse<Range | null> {
  const holder = yield* buffer.child(entry, ModuleSlot.Code);
  const code = holder && (yield* buffer.range(holder, 0, elementSize));
  if (!code || code.byteLength > 4) return code;
  return u32At(yield* reader.read(code.offset, code.byteLength, "a module"), 0) === 0 ? null : code;
}

export function* readModuleTable(context: Context, buffer: FlatBuffer): Parse<FoundEntry[]> {
  const positions = yield* buffer.elements(yield* buffer.root(), 0);
  context.tableEntries += positions.length;
  const { limits } = context.budget;
  if (context.tableEntries > limits.modules) throw limitExceeded(limits, "modules", buffer.start);

  const entries: FoundEntry[] = [];
  for (const at of positions) {
    const table = yield* buffer.table(at);
    const type = yield* buffer.scalar(table, ModuleSlot.Type, 1);
    const codeKind = yield* buffer.scalar(table, ModuleSlot.CodeKind, 1);
    const name = yield* buffer.string(table, ModuleSlot.Name);
    const entryPoint = yield* unlessDamaged(buffer.string(table, ModuleSlot.EntryPoint));
    let code: Range | null = null;
    if (codeKind === SPIRV_CODE) code = yield* codeOf(context, buffer, table, 4);
    else if (codeKind > 0 && codeKind <= LAST_CODE_KIND) code = yield* unlessDamaged(codeOf(context, buffer, table, 1));
    entries.push({ type, name, entryPoint, codeKind, code });
  }
  return entries;
}
