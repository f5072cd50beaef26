import { SpirvError } from "../../base/errors.js";
import type { Parse } from "../../io/reader.js";
import { FlatBuffer } from "../flatbuffer.js";
import {
  type BindingName,
  type Context,
  type FoundEntry,
  type FoundModule,
  type FoundVgf,
  type Report,
  scanModule,
  type TableReaders,
} from "../found.js";
import { isVgf, parseSections, readModuleTable, type Section, SPIRV_CODE, VGF_HEADER_BYTES } from "./tables.js";

type SectionParser = (buffer: FlatBuffer) => Parse<void>;

const LONGEST_KEPT = 1 << 24;

/** Runs `parse` on a section's tables. On a stream, the section is held as far as they reach, and no further. */
function* inSection(context: Context, section: Section, parse: SectionParser): Parse<void> {
  const { reader } = context;
  if (section.end === section.start) return;
  yield* reader.skipTo(section.start);
  const heldBefore = reader.held.size;
  reader.holding = true;
  yield* parse(new FlatBuffer(reader, section.start, section.end, section.what));
  reader.held.shrinkTo(heldBefore);
}

/** A copy of part of the file; undefined if it is too long or cut short. */
function* keep({ reader, budget }: Context, start: number, end: number): Parse<Uint8Array | undefined> {
  if (end - start > LONGEST_KEPT) return undefined;
  const bytes = yield* reader.peek(start, end - start);
  budget.charge(bytes.length, start);
  return bytes.length === end - start ? new Uint8Array(bytes) : undefined;
}

function* scanModuleTable(
  context: Context,
  buffer: FlatBuffer,
  vgf: FoundVgf,
  report: (tableIndex: number, found: FoundModule) => void,
): Parse<void> {
  vgf.entries = yield* readModuleTable(context, buffer);
  let count = 0;
  const modules = vgf.entries
    .flatMap(({ name, code, codeKind }, tableIndex) =>
      code ? [{ name, tableIndex, index: codeKind === SPIRV_CODE ? count++ : -1, ...code }] : [],
    )
    .sort((a, b) => a.offset - b.offset);

  let last: FoundModule | undefined;
  let lastText: FoundEntry | undefined;
  let lastEnd = 0;
  for (const module of modules) {
    const { index, name, offset, byteLength, tableIndex } = module;
    const isText = index < 0;
    if (isText && lastText?.code?.offset === offset) vgf.entries[tableIndex].text = lastText.text;
    else if (!isText && last?.offset === offset) report(tableIndex, { ...last, index, name });
    else {
      if (offset < lastEnd) throw buffer.damaged("two modules overlap", offset);
      lastEnd = offset + byteLength;
      if (isText) {
        lastText = vgf.entries[tableIndex];
        lastText.text = yield* keep(context, offset, lastEnd);
        continue;
      }
      yield* scanModule(context, module, (found) => {
        // A copy, since a sidecar replaces the data of what is reported.
        last = { ...found };
        report(tableIndex, found);
      });
    }
  }
}

/** Scans a VGF, and fills in its tables. Modules are reported in file order, and numbered from 0. */
export function* scanVgf(context: Context, vgf: FoundVgf, report: Report): Parse<void> {
  const { reader } = context;
  const { offset: base, byteLength } = vgf;
  if (byteLength < VGF_HEADER_BYTES) throw new SpirvError("bad-container", "a delegate is too short to be a VGF", base);
  const header = yield* reader.read(base, VGF_HEADER_BYTES, "the VGF's header");
  if (!isVgf(header)) throw new SpirvError("bad-container", "a VgfBackend delegate does not hold a VGF", base);
  const sections = parseSections(header, base, base + byteLength);
  if (byteLength === Infinity) vgf.byteLength = Math.max(VGF_HEADER_BYTES, ...sections.map(({ end }) => end));

  const found = new Map<number, FoundModule>();
  let names = new Map<number, BindingName[]>();
  const scanModules = (buffer: FlatBuffer): Parse<void> =>
    scanModuleTable(context, buffer, vgf, (tableIndex, module) => {
      module.bindingNames = names.get(tableIndex) ?? [];
      module.home = { vgf, tableIndex };
      found.set(tableIndex, module);
      report(module);
    });
  const otherParsers = (tables: TableReaders): SectionParser[] => [
    function* (buffer) {
      names = yield* tables.bindingNames(buffer);
      for (const [tableIndex, module] of found) module.bindingNames = names.get(tableIndex) ?? [];
      vgf.sequence = yield* keep(context, buffer.start, buffer.end);
    },
    function* (buffer) {
      vgf.resources = yield* keep(context, buffer.start, buffer.end);
    },
    function* (buffer) {
      vgf.weights = yield* tables.weightPlaces(context, buffer);
    },
  ];
  const parsers = [scanModules, ...(context.tables ? otherParsers(context.tables) : [])];
  for (const [number, parse] of [...parsers.entries()].sort(([a], [b]) => sections[a].start - sections[b].start))
    yield* inSection(context, sections[number], parse);
  for (const section of sections) yield* reader.require(section.end, section.what);
}
