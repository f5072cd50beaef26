// ExecuTorch programs: pytorch/executorch, schema/program.fbs and schema/extended_header.h.
import { hasAscii, u32At, u64At } from "../../base/bytes.js";
import { isSpirvError } from "../../base/errors.js";
import type { Parse, Reader } from "../../io/reader.js";
import { FlatBuffer, type Range, type Table } from "../flatbuffer.js";
import type { Context, FoundModule, Report } from "../found.js";
import { scanVgf } from "../vgf/scan.js";
import { type Candidate, ProgramSlot, scanCandidates } from "./inline.js";

const WHAT = "the ExecuTorch program";
const PLAN_DELEGATES = 7;
const IN_SEGMENT = 1;

interface Extent {
  /** Infinity without an extended header. */
  programEnd: number;
  segmentBase: number;
  /** As far as the header says the file reaches. */
  fileEnd: number;
}

export function isPte(start: Uint8Array): boolean {
  return hasAscii(start, 4, "ET") && start[6] >> 4 === 3 && start[7] >> 4 === 3;
}

function* readExtent(reader: Reader): Parse<Extent> {
  if (!hasAscii(yield* reader.read(8, 4, WHAT), 0, "eh00")) return { programEnd: Infinity, segmentBase: 0, fileEnd: 0 };
  const header = yield* reader.read(0, 40, WHAT);
  const programEnd = u64At(header, 16);
  const segmentBase = u64At(header, 24);
  const segmentBytes = u32At(header, 12) >= 32 ? u64At(header, 32) : 0;
  return { programEnd, segmentBase, fileEnd: Math.max(programEnd, segmentBytes && segmentBase + segmentBytes) };
}

/** Where the VGFs lie, in table order. Delegates that share their data give one. */
function* locateVgfs(buffer: FlatBuffer, program: Table, extent: Extent): Parse<Range[]> {
  const inline = yield* buffer.elements(program, ProgramSlot.InlineData);
  const segments = yield* buffer.elements(program, ProgramSlot.Segments);
  const vgfs = new Map<number, Range>();
  for (const plan of yield* buffer.elements(program, ProgramSlot.Plans)) {
    for (const at of yield* buffer.elements(yield* buffer.table(plan), PLAN_DELEGATES)) {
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
      if (!range || misplaced || !Number.isSafeInteger(range.offset + range.byteLength)) {
        throw buffer.damaged("a delegate's data has an impossible place", entryAt);
      }
      vgfs.set(range.offset, range);
    }
  }
  return [...vgfs.values()];
}

/** Where the VGFs lie in a sound file that can be read by range. */
export function* vgfsInPte(reader: Reader): Parse<Range[]> {
  const extent = yield* readExtent(reader);
  const buffer = new FlatBuffer(reader, 0, extent.programEnd, WHAT);
  return yield* locateVgfs(buffer, yield* buffer.root(), extent);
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
  vgfs: Range[],
  candidates: Map<number, Candidate>,
  report: Report,
): Parse<void> {
  const numbering = new Numbering(vgfs.length, report);
  let lastEnd = 0;
  try {
    for (const [number, { offset, byteLength }] of [...vgfs.entries()].sort((a, b) => a[1].offset - b[1].offset)) {
      if (offset < lastEnd) throw buffer.damaged("the data of two delegates overlap", offset);
      lastEnd = offset + byteLength;
      const candidate = candidates.get(offset);
      if (candidate) {
        for (const module of candidate.modules) numbering.add(number, module);
        if (candidate.error) throw candidate.error;
      } else {
        yield* context.reader.skipTo(offset);
        yield* scanVgf(context, offset, lastEnd, (module) => numbering.add(number, module));
      }
      numbering.finish(number);
    }
  } catch (error) {
    if (context.partial && isSpirvError(error, "truncated")) for (const number of vgfs.keys()) numbering.finish(number);
    throw error;
  }
  yield* context.reader.require(lastEnd, "a delegate's data");
}

export function* scanPte(context: Context, report: Report): Parse<void> {
  const { reader } = context;
  const extent = yield* readExtent(reader);
  const buffer = new FlatBuffer(reader, 0, extent.programEnd, WHAT);
  if (!Number.isSafeInteger(extent.fileEnd)) throw buffer.damaged("its header gives an impossible size", 16);
  const program = yield* buffer.root();
  let candidates = reader.seekable ? new Map<number, Candidate>() : yield* scanCandidates(context, buffer, program);

  let vgfs: Range[];
  try {
    vgfs = yield* locateVgfs(buffer, program, extent);
  } catch (error) {
    if (!context.partial || !isSpirvError(error, "truncated")) throw error;
    // The tables that would confirm the guesses are gone, so the guesses are all there is.
    if (reader.seekable) candidates = yield* scanCandidates(context, buffer, program);
    const modules = [...candidates.values()].flatMap((candidate) =>
      candidate.modules.toSorted((a, b) => a.index - b.index),
    );
    for (const [index, module] of modules.entries()) report({ ...module, index });
    throw error;
  }
  yield* scanVgfs(context, buffer, vgfs, candidates, report);
  yield* reader.require(extent.fileEnd, WHAT);
}
