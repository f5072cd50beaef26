import { SpirvError } from "../../base/errors.js";
import type { Parse } from "../../io/reader.js";
import { FlatBuffer } from "../flatbuffer.js";
import { type BindingName, type Context, type FoundModule, type Report, scanModule } from "../found.js";
import { readBindingNames } from "./names.js";
import { isVgf, parseSections, readModuleTable, type Section, VGF_HEADER_BYTES } from "./tables.js";

/** Runs `parse` on a section's tables. On a stream, the section is held as far as they reach, and no further. */
function* inSection(context: Context, section: Section, parse: (buffer: FlatBuffer) => Parse<void>): Parse<void> {
  const { reader } = context;
  if (section.end === section.start) return;
  yield* reader.skipTo(section.start);
  const heldBefore = reader.held.size;
  reader.holding = true;
  yield* parse(new FlatBuffer(reader, section.start, section.end, section.what));
  reader.held.shrinkTo(heldBefore);
}

function* scanModuleTable(
  context: Context,
  buffer: FlatBuffer,
  report: (position: number, found: FoundModule) => void,
): Parse<void> {
  const modules = (yield* readModuleTable(context, buffer))
    .flatMap(({ name, words }, position) => (words ? [{ name, position, ...words }] : []))
    .map((module, index) => ({ ...module, index }))
    .sort((a, b) => a.offset - b.offset);

  let last: FoundModule | undefined;
  let lastEnd = 0;
  for (const module of modules) {
    const { index, name, offset, position } = module;
    if (last?.offset === offset) {
      report(position, { ...last, index, name });
      continue;
    }
    if (offset < lastEnd) throw buffer.damaged("two modules overlap", offset);
    lastEnd = offset + module.byteLength;
    yield* scanModule(context, module, (found) => {
      // A copy, since a sidecar replaces the data of what is reported.
      last = { ...found };
      report(position, found);
    });
  }
}

/** Scans the VGF that lies from `base` to `end`. Modules are reported in file order, and numbered from 0. */
export function* scanVgf(context: Context, base: number, end: number, report: Report): Parse<void> {
  const { reader } = context;
  if (base + VGF_HEADER_BYTES > end) throw new SpirvError("bad-container", "a delegate is too short to be a VGF", base);
  const header = yield* reader.read(base, VGF_HEADER_BYTES, "the VGF's header");
  if (!isVgf(header)) throw new SpirvError("bad-container", "a VgfBackend delegate does not hold a VGF", base);
  const sections = parseSections(header, base, end);
  const [moduleTable, sequence] = sections;

  const found = new Map<number, FoundModule>();
  let names = new Map<number, BindingName[]>();
  const readNames = (): Parse<void> =>
    inSection(context, sequence, function* (buffer) {
      names = yield* readBindingNames(buffer);
      for (const [position, module] of found) module.bindingNames = names.get(position) ?? [];
    });

  if (sequence.start < moduleTable.start) yield* readNames();
  yield* inSection(context, moduleTable, (buffer) =>
    scanModuleTable(context, buffer, (position, module) => {
      module.bindingNames = names.get(position) ?? [];
      found.set(position, module);
      report(module);
    }),
  );
  if (sequence.start >= moduleTable.start) yield* readNames();
  for (const section of sections) yield* reader.require(section.end, section.what);
}
