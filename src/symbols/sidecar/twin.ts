// A debug twin is the module that a shipped one was made from, by taking instructions out.

import { SpirvError } from "../../core/base/errors.js";
import { IndexedCode } from "../../core/code/indexed-code.js";
import type { FoundModule } from "../../core/containers/found.js";
import { Op } from "../../core/grammar/op.generated.js";
import { Tag } from "../../core/grammar/tags.js";
import type { ModuleData } from "../../core/scan/module-data.js";
import { buildIdentifierOf, debugIdOf, debugIdRows, wasMadeFrom } from "./debug-id.js";
import { atSamePlace, placeOf } from "./matching.js";

/** How far on a debug instruction with no id is looked for. */
const LOOK_AHEAD = 64;

/** Weights that either side has dropped count by their length alone. */
function isSame(code: IndexedCode, row: number, twin: IndexedCode, twinRow: number): boolean {
  if (code.ids[row] !== twin.ids[twinRow] || code.opcode(row) !== twin.opcode(twinRow)) return false;
  const [ours, theirs] = [code.allWords(row), twin.allWords(twinRow)];
  const [a, b] = ours && theirs ? [ours, theirs] : [code.words(row), twin.words(twinRow)];
  return a.length === b.length && a.every((word, at) => word === b[at]);
}

/** Strippers also move debug records, number them anew, and shorten the lists of what a group decorates. */
function mayDiffer(code: IndexedCode, row: number): boolean {
  return code.isDebug(row) || code.opcode(row) === Op.GroupDecorate;
}

/** Whether a stripper may have taken out one of the twin's instructions. */
function mayBeLeftOut(twin: IndexedCode, row: number, shipped: IndexedCode): boolean {
  const tag = twin.tags[row];
  if (mayDiffer(twin, row) || tag === Tag.Extension || twin.setOf(row)?.nonSemantic) return true;
  if (twin.bodyAt(row) || tag === Tag.Variable) return false;
  if (tag === Tag.Annotation && twin.opcode(row) !== Op.MemberDecorate) return true;
  const subject = tag === Tag.Decorate || tag === Tag.Annotation ? twin.word(row, 1) : twin.ids[row];
  return subject !== 0 && shipped.rowOf(subject) < 0;
}

/** Fills `rows` for the shipped module's code. Gives its first row that the twin does not agree with; -1 if there is none. */
function matchCode(shipped: IndexedCode, twin: IndexedCode, rows: Int32Array): number {
  let next = 0;
  for (let row = 0; row < shipped.count; row++) {
    // A build identifier is a string, and tells apart two builds of the same code.
    const string = shipped.tags[row] === Tag.String ? twin.rowOf(shipped.ids[row]) : -1;
    if (string >= 0 && !isSame(shipped, row, twin, string)) return row;
    if (mayDiffer(shipped, row)) continue;
    for (; next === twin.count || !isSame(shipped, row, twin, next); next++)
      if (next === twin.count || !mayBeLeftOut(twin, next, shipped)) return row;
    rows[row] = next++;
  }
  while (next < twin.count && mayBeLeftOut(twin, next, shipped)) next++;
  return next < twin.count && !shipped.data.partial ? shipped.count - 1 : -1;
}

/** Fills `rows` for the debug instructions that are still in their place. */
function matchDebugInfo(shipped: IndexedCode, twin: IndexedCode, rows: Int32Array): void {
  let limit = twin.count;
  for (let row = shipped.count - 1, previous = row; row >= 0; row--) {
    if (rows[row] < 0) {
      while (previous >= 0 && (previous >= row || mayDiffer(shipped, previous))) previous--;
      const floor = previous < 0 ? -1 : rows[previous];
      let found = shipped.ids[row] !== 0 ? twin.rowOf(shipped.ids[row]) : limit - 1;
      const last = shipped.ids[row] !== 0 ? found : found - LOOK_AHEAD;
      while (found > floor && found >= last && !isSame(shipped, row, twin, found)) found--;
      if (found > floor && found >= last && found < limit) rows[row] = found;
    }
    if (rows[row] >= 0) limit = rows[row];
  }
}

/** The twin at the shipped module's offsets; or else the byte of the shipped module where the two part. */
function mapOnto(data: ModuleData, { data: twinData, hash }: FoundModule): ModuleData | number {
  const [shipped, twin] = [new IndexedCode(data), new IndexedCode(twinData)];
  const debugId = debugIdOf(shipped);
  const rows = new Int32Array(shipped.count).fill(-1);
  const differing = matchCode(shipped, twin, rows);
  if (differing >= 0 || shipped.count === 0) return differing < 0 ? 0 : shipped.offsetOf(differing);
  // A build identifier has been compared already, and holds even where the twin is not the very file that was stripped.
  const isIdentified = [shipped, twin].every((code) => buildIdentifierOf(code) !== null);
  if (debugId && hash && !isIdentified && !wasMadeFrom(debugId, hash)) return shipped.offsetOf(debugIdRows(shipped)[0]);
  matchDebugInfo(shipped, twin, rows);
  const offsets = new Uint32Array(twin.count).fill(data.byteLength / 4);
  let from = 0;
  for (let row = 0; row < shipped.count; row++) {
    for (; from <= rows[row]; from++) offsets[from] = data.offsets[row];
  }
  const { bigEndian, byteLength, partial } = data;
  return { ...twinData, bigEndian, byteLength, partial, stripped: { offsets, starts: data.offsets, rows, debugId } };
}

/** A module with its twin's debug info. `twins` are the modules of the twin's file. */
export function withTwin(found: FoundModule, twins: FoundModule[]): ModuleData {
  const { data, index, name, offset } = found;
  const mismatch = (fault: string, at = 0): SpirvError =>
    new SpirvError("bad-sidecar", `the twin ${fault} module ${name ?? index} of this file`, offset + at);
  const likeliest = twins.length === 1 ? twins[0] : atSamePlace(twins, placeOf(found));
  const first = likeliest && mapOnto(data, likeliest);
  const results = typeof first === "object" ? [first] : twins.map((twin) => twin !== likeliest && mapOnto(data, twin));
  const matches = results.filter((result) => typeof result === "object");
  if (matches.length > 1) throw mismatch("has several modules with the same code as");
  if (matches.length === 0)
    throw mismatch("is of another build: it differs from", typeof first === "number" ? first : 0);
  if (matches[0].tags.length < data.tags.length - (matches[0].stripped?.debugId ? 1 : 0))
    throw mismatch("has less debug info than");
  return matches[0];
}
