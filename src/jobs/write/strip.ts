// Strips one module. The kernel marks, sweeps and copies; what stays is decided here.
import { stringWords, swapWords } from "../../core/base/bytes.js";
import { Op } from "../../core/grammar/op.generated.js";
import { SourceWord } from "../../core/grammar/sets.js";
import type { Insertion, Passes } from "../../core/scan/passes.js";
import { BLANK_ID, debugIdRows, debugIdSpan, debugIdText, newDebugId } from "../../symbols/sidecar/debug-id.js";
import type { RemovedRuns } from "../../symbols/sidecar/removed-runs.js";
import { dropUnusedExtensions, insertion, mendGroups } from "../edit/after-sweep.js";
import { endOf, Section } from "../edit/layout.js";
import { reflectionRows, removeReflection } from "./reflection.js";

/** Unknown, ESSL and GLSL are what a driver assumes when it is not told. */
const LAST_DEFAULT_LANGUAGE = 2;

/** Drivers act on the language, as Mesa does for HLSL's discard. So each stretch of one language leaves a bare OpSource. */
function keepLanguages(passes: Passes): Insertion[] {
  const language = (row: number): number => passes.word(row, SourceWord.Language);
  if (passes.rowsWith(Op.Source).every((row) => language(row) <= LAST_DEFAULT_LANGUAGE)) return [];

  const stretches: { start: number; source: number; end: number }[] = [];
  for (const row of passes.rowsWith(Op.Source, Op.SourceContinued)) {
    const isSource = passes.opcode(row) === Op.Source;
    let stretch = stretches.at(-1);
    if (isSource && (!stretch || language(stretch.source) !== language(row))) {
      stretch = { start: row, source: row, end: row };
      stretches.push(stretch);
    }
    if (!stretch) continue;
    stretch.end = row + 1;
    if (isSource) stretch.source = row;
  }
  return stretches.flatMap(({ start, source, end }) => {
    // After the originals, so that with a sidecar they still come first, and `unstrip` knows it for ours.
    if (end > start + 1 || passes.length(start) > SourceWord.File)
      return insertion(end, Op.Source, [language(source), passes.word(source, SourceWord.Version)]);
    passes.removed[start] = 0;
    return [];
  });
}

/** A module whose debug info is marked to go, with whatever only that used. It holds until another module is loaded. */
export class Stripping {
  readonly isChanged: boolean;
  /** Whether it will still have `UserSemantic` or `UserTypeGOOGLE`. */
  readonly keepsReflection: boolean;
  private readonly insertions: Insertion[];
  private readonly debugIds: number[];

  /** `keeps` says that what is removed goes into a sidecar or a store. */
  constructor(
    private readonly passes: Passes,
    { reflection, keeps }: { reflection?: boolean; keeps: boolean },
  ) {
    this.debugIds = debugIdRows(passes);
    this.keepsReflection = !reflection && reflectionRows(passes).length > 0;
    if (reflection) removeReflection(passes);
    passes.sweepDebugInfo(this.debugIds);
    const groups = mendGroups(passes);
    dropUnusedExtensions(passes);
    this.insertions = [...keepLanguages(passes), ...groups];
    this.isChanged = passes.removed.includes(1);
    // An earlier id does not stand for the debug info that is being kept now.
    if (keeps && this.isChanged) for (const row of this.debugIds) passes.removed[row] = 1;
  }

  get losesDebugInfo(): boolean {
    const { passes, debugIds } = this;
    return passes.removed.some((isGone, row) => isGone && passes.isDebug(row) && !debugIds.includes(row));
  }

  /** The runs are listed only on request. */
  finish(listsRuns: boolean): { bytes: Uint8Array<ArrayBuffer>; runs: RemovedRuns } {
    return this.passes.finish(
      this.insertions.sort((a, b) => a.row - b.row),
      listsRuns,
    );
  }

  finishWithId(original: Uint8Array, artifactPaths: Uint8Array): ReturnType<Stripping["finish"]> & { debugId: string } {
    const { passes } = this;
    const idWords = (id: string): number[] => stringWords(debugIdText(id));
    this.insertions.push(insertion(endOf(passes, Section.Strings), Op.SourceExtension, idWords(BLANK_ID)));
    const { bytes, runs } = this.finish(true);
    const debugId = newDebugId(original, [bytes, artifactPaths]);
    const words = new Uint32Array(bytes.buffer);
    if (passes.bigEndian) swapWords(words);
    words.set(idWords(debugId), debugIdSpan(words)[0] + 1);
    if (passes.bigEndian) swapWords(words);
    return { bytes, runs, debugId };
  }
}
