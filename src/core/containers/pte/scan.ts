// ExecuTorch programs: pytorch/executorch, schema/program.fbs, schema/extended_header.h and
// devtools/bundled_program/schema.

import { hasAscii, u32At, u64At } from "../../base/bytes.js";
import { cached } from "../../base/collections.js";
import { isSpirvError } from "../../base/errors.js";
import type { Parse, Reader } from "../../io/reader.js";
import { FlatBuffer, type Range, type Table } from "../flatbuffer.js";
import { type Context, type FoundModule, type FoundVgf, type Report, vgfAt } from "../found.js";
import { scanVgf } from "../vgf/scan.js";
import { type Candidate, ProgramSlot, scanCandidates } from "./inline.js";
import { PlanSlot } from "./steps.js";

const WHAT = "the ExecuTorch program";
const BUNDLED_PROGRAM = 2;
const IN_SEGMENT = 1;

interface Extent {
  /** Without an extended header, the end of what holds the program. */
  programEnd: number;
  segmentBase: number;
  /** As far as the header says the file reaches. */
  fileEnd: number;
}

/** A FlatBuffer's identifier: two letters, and two digits for its version. */
function hasIdentifier(start: Uint8Array, letters: string): boolean {
  return hasAscii(start, 4, letters) && start[6] >> 4 === 3 && start[7] >> 4 === 3;
}

export function isPte(start: Uint8Array): boolean {
  return hasIdentifier(start, "ET");
}

export function isBundle(start: Uint8Array): boolean {
  return hasIdentifier(start, "BP");
}

export function* readExtent(reader: Reader, base: number, end: number): Parse<Extent> {
  if (!hasAscii(yield* reader.read(base + 8, 4, WHAT), 0, "eh00"))
    return { programEnd: end, segmentBase: 0, fileEnd: 0 };
  const header = yield* reader.read(base, 40, WHAT);
  const programEnd = base + u64At(header, 16);
  const segmentBase = base + u64At(header, 24);
  const segmentBytes = u32At(header, 12) >= 32 ? u64At(header, 32) : 0;
  return { programEnd, segmentBase, fileEnd: Math.max(programEnd, segmentBytes && segmentBase + segmentBytes) };
}

/** Where the VGFs lie, in table order. Delegates that share their data give one. */
function* locateVgfs(buffer: FlatBuffer, program: Table, extent: Extent, end: number): Parse<FoundVgf[]> {
  const inline = yield* buffer.elements(program, ProgramSlot.InlineData);
  const segments = yield* buffer.elements(program, ProgramSlot.Segments);
  const vgfs = new Map<number, FoundVgf>();
  let order = 0;
  for (const planAt of yield* buffer.elements(program, ProgramSlot.Plans)) {
    const plan = yield* buffer.table(planAt);
    const method = yield* buffer.string(plan, PlanSlot.Name);
    for (const [number, at] of (yield* buffer.elements(plan, PlanSlot.Delegates)).entries()) {
      const delegate = yield* buffer.table(at);
      if ((yield* buffer.string(delegate, 0)) !== "VgfBackend") continue;
      const reference = yield* buffer.child(delegate, 1);
      const inSegment = reference !== null && (yield* buffer.scalar(reference, 0, 1)) === IN_SEGMENT;
      const entryAt = reference && (inSegment ? segments : inline)[yield* buffer.scalar(reference, 1, 4)];
      if (!entryAt) throw buffer.damaged("a delegate refers to data that is not listed", at);
      const entry = yield* buffer.table(entryAt);
      const range = inSegment
        ? {
            offset: extent.segmentBase + (yield* buffer.scalar(entry, 0, 8)),
            byteLength: yield* buffer.scalar(entry, 1, 8),
          }
        : yield* buffer.range(entry, 0, 1);
      const misplaced = inSegment && extent.segmentBase < extent.programEnd;
      if (!range || misplaced || range.offset + range.byteLength > Math.min(end, Number.MAX_SAFE_INTEGER)) {
        throw buffer.damaged("a delegate's data has an impossible place", entryAt);
      }
      const vgf = cached(vgfs, range.offset, () => vgfAt(range.offset, range.byteLength));
      vgf.uses.push({ method, delegate: number, order: order++ });
    }
  }
  return [...vgfs.values()];
}

/** A module's index depends on the VGFs listed before its own, which need not come earlier in the file. */
class Numbering {
  private readonly waiting: FoundModule[][];
  private readonly finished: boolean[] = [];
  private current = 0;
  private first = 0;
  private reported = 0;

  constructor(
    count: number,
    private readonly report: Report,
  ) {
    this.waiting = Array.from({ length: count }, () => []);
  }

  add(vgf: number, module: FoundModule): void {
    this.waiting[vgf].push(module);
    this.flush();
  }

  finish(vgf: number): void {
    this.finished[vgf] = true;
    this.flush();
  }

  private flush(): void {
    for (; this.current < this.waiting.length; this.current++) {
      for (const module of this.waiting[this.current].splice(0)) {
        module.index += this.first;
        this.reported++;
        this.report(module);
      }
      if (!this.finished[this.current]) return;
      this.first = this.reported;
    }
  }
}

function* scanVgfs(
  context: Context,
  buffer: FlatBuffer,
  vgfs: FoundVgf[],
  candidates: Map<number, Candidate>,
  report: Report,
): Parse<void> {
  const first = context.vgfs.length;
  for (const vgf of vgfs) context.vgfs.push(vgf);
  const numbering = new Numbering(vgfs.length, report);
  let lastEnd = 0;
  try {
    for (const [number, { offset, byteLength }] of [...vgfs.entries()].sort((a, b) => a[1].offset - b[1].offset)) {
      if (offset < lastEnd) throw buffer.damaged("the data of two delegates overlap", offset);
      lastEnd = offset + byteLength;
      const candidate = candidates.get(offset);
      if (candidate) {
        // Only now, since a file that can seek would not have read past an earlier VGF's error.
        context.vgfs[first + number] = Object.assign(candidate.vgf, { uses: vgfs[number].uses });
        for (const module of candidate.modules) numbering.add(number, module);
        if (candidate.error) throw candidate.error;
      } else {
        yield* context.reader.skipTo(offset);
        yield* scanVgf(context, vgfs[number], (module) => numbering.add(number, module));
      }
      numbering.finish(number);
    }
  } catch (error) {
    if (context.partial && isSpirvError(error, "truncated")) for (const number of vgfs.keys()) numbering.finish(number);
    throw error;
  }
  yield* context.reader.require(lastEnd, "a delegate's data");
}

/** Scans the program that lies from `base` to `end`. */
export function* scanPte(context: Context, report: Report, base = 0, end = Infinity): Parse<void> {
  const { reader } = context;
  const extent = yield* readExtent(reader, base, end);
  const buffer = new FlatBuffer(reader, base, extent.programEnd, WHAT);
  if (extent.fileEnd > Math.min(end, Number.MAX_SAFE_INTEGER))
    throw buffer.damaged("its header gives an impossible size", base + 16);
  const program = yield* buffer.root();
  let candidates = reader.seekable ? new Map<number, Candidate>() : yield* scanCandidates(context, buffer, program);

  let vgfs: FoundVgf[];
  try {
    vgfs = yield* locateVgfs(buffer, program, extent, end);
  } catch (error) {
    if (!context.partial || !isSpirvError(error, "truncated")) throw error;
    // The tables that would confirm the guesses are gone, so the guesses are all there is.
    if (reader.seekable) candidates = yield* scanCandidates(context, buffer, program);
    for (const { vgf } of candidates.values()) context.vgfs.push(vgf);
    const modules = [...candidates.values()].flatMap((candidate) =>
      candidate.modules.toSorted((a, b) => a.index - b.index),
    );
    for (const [index, module] of modules.entries()) report({ ...module, index });
    throw error;
  }
  if (context.tables) context.steps = yield* context.tables.steps(buffer, program);
  yield* scanVgfs(context, buffer, vgfs, candidates, report);
  yield* reader.require(extent.fileEnd, WHAT);
}

/** Where the `.pte` lies in a bundled program, which also holds test cases for it. */
export function* bundledProgram(reader: Reader): Parse<Range> {
  const buffer = new FlatBuffer(reader, 0, Infinity, "the bundled program");
  const { fields } = yield* buffer.root();
  if (!fields[BUNDLED_PROGRAM]) throw buffer.damaged("it holds no program", 0);
  const at = yield* buffer.follow(fields[BUNDLED_PROGRAM]);
  yield* reader.skipTo(at);
  const { offset, byteLength } = yield* buffer.rangeAt(at, 1);
  if (!isPte(yield* reader.read(offset, Math.min(byteLength, 8), WHAT)))
    throw buffer.damaged("what it holds is not a .pte", offset);
  return { offset, byteLength };
}

export function* scanBundle(context: Context, report: Report): Parse<void> {
  const { offset, byteLength } = yield* bundledProgram(context.reader);
  yield* scanPte(context, report, offset, offset + byteLength);
  yield* context.reader.require(offset + byteLength, WHAT);
}
