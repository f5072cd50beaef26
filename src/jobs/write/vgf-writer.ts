import { Builder } from "flatbuffers";
import { u32At } from "../../core/base/bytes.js";
import { isSpirvError } from "../../core/base/errors.js";
import { DEFAULT_LIMITS, MemoryBudget } from "../../core/base/limits.js";
import { FlatBuffer, type Range, type Table } from "../../core/containers/flatbuffer.js";
import {
  LAST_CODE_KIND,
  ModuleSlot,
  parseSections,
  SECTION_ENTRIES_AT,
  SPIRV_CODE,
  VGF_HEADER_BYTES,
} from "../../core/containers/vgf/tables.js";
import { type Parse, Reader } from "../../core/io/reader.js";
import type { OpenFile, Piece } from "./pieces.js";
import { type VgfTables, writeVgfTables } from "./vgf-tables.js";

/** Later sections move by a multiple of this, so that their alignment holds. */
const ALIGNMENT = 16;

interface ModuleFields {
  type: number;
  name: Uint8Array | null;
  entryPoint: Uint8Array | null;
  codeKind: number;
  hasCodeTable: boolean;
  code: Uint8Array | null;
}

/** Null if the table has anything that this writer does not know, and so would lose. */
function* readModules(
  section: Uint8Array,
  replacement: (index: number) => Uint8Array | undefined,
): Parse<ModuleFields[] | null> {
  const buffer = new FlatBuffer(
    new Reader(new MemoryBudget(DEFAULT_LIMITS), section.length, section),
    0,
    section.length,
    "the VGF's module table",
  );
  const bytesOf = (range: Range | null): Uint8Array | null =>
    range && section.subarray(range.offset, range.offset + range.byteLength);
  const hasMore = (table: Table | null, lastSlot: number): boolean =>
    !!table?.fields.some((field, slot) => field && slot > lastSlot);
  const root = yield* buffer.root();
  const modules: ModuleFields[] = [];
  let index = 0;
  for (const at of yield* buffer.elements(root, 0)) {
    const table = yield* buffer.table(at);
    const codeKind = yield* buffer.scalar(table, ModuleSlot.CodeKind, 1);
    const codeTable = yield* buffer.child(table, ModuleSlot.Code);
    if (hasMore(root, 0) || hasMore(table, ModuleSlot.Code) || hasMore(codeTable, 0) || codeKind > LAST_CODE_KIND)
      return null;
    const code = codeTable && bytesOf(yield* buffer.range(codeTable, 0, codeKind === SPIRV_CODE ? 4 : 1));
    const isModule = codeKind === SPIRV_CODE && code !== null && code.length > 4;
    modules.push({
      type: yield* buffer.scalar(table, ModuleSlot.Type, 1),
      name: bytesOf(yield* buffer.range(table, ModuleSlot.Name, 1)),
      entryPoint: bytesOf(yield* buffer.range(table, ModuleSlot.EntryPoint, 1)),
      codeKind,
      hasCodeTable: codeTable !== null,
      code: (isModule && replacement(index++)) || code,
    });
  }
  return modules;
}

function buildModuleTable(modules: ModuleFields[]): Uint8Array {
  const builder = new Builder(1024);
  const codeVector = ({ code, codeKind }: ModuleFields): number => {
    if (!code || codeKind !== SPIRV_CODE) return code ? builder.createString(code) : 0;
    builder.startVector(4, code.length / 4, 4);
    for (let at = code.length - 4; at >= 0; at -= 4) builder.writeInt32(u32At(code, at));
    return builder.endVector();
  };
  // The buffer grows towards its start. Code goes in first, so that a stream meets every table before any of it.
  const vectors = modules.toReversed().map(codeVector).reverse();
  const tables = modules.map((module, at) => {
    const [name, entryPoint] = [module.name, module.entryPoint].map((text) => (text ? builder.createString(text) : 0));
    let code = 0;
    if (module.hasCodeTable) {
      builder.startObject(1);
      builder.addFieldOffset(0, vectors[at], 0);
      code = builder.endObject();
    }
    builder.startObject(ModuleSlot.Code + 1);
    builder.addFieldOffset(ModuleSlot.Code, code, 0);
    builder.addFieldOffset(ModuleSlot.EntryPoint, entryPoint, 0);
    builder.addFieldOffset(ModuleSlot.Name, name, 0);
    builder.addFieldInt8(ModuleSlot.CodeKind, module.codeKind, 0);
    builder.addFieldInt8(ModuleSlot.Type, module.type, 0);
    return builder.endObject();
  });
  builder.startVector(4, tables.length, 4);
  for (const table of tables.toReversed()) builder.addOffset(table);
  const list = builder.endVector();
  builder.startObject(1);
  builder.addFieldOffset(0, list, 0);
  builder.finish(builder.endObject());
  return builder.asUint8Array();
}

/** The VGF that lies in `range`, with some sections replaced, by their numbers, and every other byte copied. */
function withSections(file: OpenFile, { offset, byteLength }: Range, replaced: Map<number, Uint8Array>): Piece[] {
  const header = Uint8Array.from(file.read(offset, VGF_HEADER_BYTES));
  const entries = new DataView(header.buffer, SECTION_ENTRIES_AT);
  const sections = [...parseSections(header, offset, offset + byteLength).entries()];
  const pieces: Piece[] = [header];
  let [copied, shift] = [offset + VGF_HEADER_BYTES, 0];
  for (const [number, { start, end }] of sections.sort((a, b) => a[1].start - b[1].start)) {
    // An empty section may claim a place inside one that was replaced.
    entries.setBigUint64(16 * number, BigInt((end > start ? start : Math.max(start, copied)) - offset + shift), true);
    const bytes = replaced.get(number);
    if (!bytes) continue;
    const growth = Math.ceil((bytes.length - (end - start)) / ALIGNMENT) * ALIGNMENT;
    entries.setBigUint64(16 * number + 8, BigInt(bytes.length), true);
    pieces.push({ start: copied, end: start }, bytes, new Uint8Array(end - start + growth - bytes.length));
    [copied, shift] = [end, shift + growth];
  }
  return [...pieces, { start: copied, end: offset + byteLength }];
}

/**
 * The VGF that lies in `range`, with new modules and, if given, new tables. `edited` counts that VGF's SPIR-V modules
 * from 0. Null if its module table cannot be rebuilt faithfully.
 */
export function rebuildVgf(
  file: OpenFile,
  range: Range,
  edited: Map<number, Uint8Array>,
  tables?: VgfTables,
): Piece[] | null {
  const { offset, byteLength } = range;
  const [{ start, end }] = parseSections(file.read(offset, VGF_HEADER_BYTES), offset, offset + byteLength);
  let modules: unknown;
  try {
    // All of the section is at hand, so the parser finishes without yielding.
    modules = readModules(file.read(start, end - start), (index) => edited.get(index)).next().value;
  } catch (error) {
    // The damage is in a field that decoding has no need of.
    if (!isSpirvError(error, "bad-container")) throw error;
  }
  if (!Array.isArray(modules)) return null;
  return withSections(
    file,
    range,
    new Map([buildModuleTable(modules), ...(tables ? writeVgfTables(tables) : [])].entries()),
  );
}
