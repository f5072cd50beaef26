import { readFileSync } from "node:fs";
import { shownPath } from "../../core/base/addresses.js";
import { isBareModule } from "../../core/base/bytes.js";
import { isSpirvError } from "../../core/base/errors.js";
import { REPORT_START } from "../../jobs/probe/shader/marks.js";
import type { SymbolizedLine } from "../../jobs/symbolize/answers.js";
import { LogSymbolizer } from "../../jobs/symbolize/log-symbolizer.js";
import { noteOf } from "../../jobs/symbolize/notes.js";
import type { Shader } from "../../jobs/symbolize/shader.js";
import { storedShader } from "../../jobs/symbolize/shaders.js";
import { countText } from "../../jobs/text/describe.js";
import { moduleLabel } from "../../model/choose-module.js";
import { hashesOf } from "../../model/summaries.js";
import { statsOf } from "../../node/same-file.js";
import { shadersUnder } from "../../node/shader-files.js";
import { searchOf } from "../../node/store/open.js";
import { filesUnder, isFolder, startsAs } from "../../node/walk.js";
import { keyOf } from "../../symbols/store/entry.js";
import { type Arguments, Exit, expectFreeStdin, type Flags, storesIn, UsageError } from "../arguments.js";
import { decodeOptions } from "../decode-options.js";
import { failureOf } from "../failure.js";
import { liveLog } from "../live-log.js";
import { openModel, quoters } from "../open.js";
import { flush, print, warn, write, writeBytes } from "../output.js";
import { type Line, lineText } from "../stdin-lines.js";

const LONGEST_SHADER = 2 ** 28;

/** The log's own bytes and line ends go through. Notes end as their line does, or else as `usualEnd`. */
function withNotes({ bytes, end }: Line, notes: string[], usualEnd: string): Buffer[] {
  const noteEnd = end || usualEnd;
  return [bytes, Buffer.from(notes.length === 0 ? end : noteEnd + notes.join(noteEnd) + noteEnd)];
}

function summaryOf(symbolizer: LogSymbolizer | undefined, leftOut: number): string[] {
  const omission = leftOut > 0 ? noteOf(`${countText(leftOut)} repeated reports were left out: --all keeps them`) : [];
  return [...(symbolizer?.summary ?? []), ...omission];
}

async function shadersFor(paths: string[], flags: Flags, onError: (error: Error) => void): Promise<Shader[]> {
  // With a store, a module that has no debug id may have several builds, and each message is asked of them all.
  const mayHaveBuilds =
    storesIn(flags).length > 0 && [flags.sidecar, flags.module, flags.partial].every((flag) => flag === undefined);
  const opened =
    paths.length === 1 &&
    !isFolder(paths[0]) &&
    (await openModel(paths[0], flags, { hashes: true }).catch((error) => {
      if (!mayHaveBuilds || !isSpirvError(error, "ambiguous-key") || !statsOf(paths[0])) throw error;
    }));
  if (opened) {
    const { modules } = opened;
    return modules.map((module) => ({
      label: modules.length > 1 ? `module ${moduleLabel(module)}` : shownPath(paths[0]),
      names: [shownPath(paths[0]), module.name ?? []].flat(),
      sources: module.units.flatMap(({ file }) => file ?? []),
      keys: [
        ...Object.values(hashesOf(module) ?? {}),
        module.debugId ?? [],
        keyOf(module.buildIdentifier ?? "") ?? [],
      ].flat(),
      open: () => module,
    }));
  }
  const stores = storesIn(flags);
  if (paths.length === 0 && stores.length === 0)
    throw new UsageError("symbolize needs files, folders or --store STORE");
  if (flags.module !== undefined) throw new UsageError("--module is for one file");
  const { sidecar: _, ...options } = decodeOptions(flags);
  const shaders =
    paths.length === 0
      ? (await searchOf(options).all()).map(storedShader)
      : await shadersUnder([paths, flags.sidecar ?? []].flat(), { ...options, onError });
  if (shaders.length === 0)
    throw new UsageError(`there is no SPIR-V in ${(paths.length > 0 ? paths : stores).join(", ")}`);
  return shaders;
}

/** By its bytes, since decoding every shader of a folder for this would cost more than the log did. */
function holdsProbe(paths: string[]): boolean {
  const files = paths.flatMap((path) => (isFolder(path) ? filesUnder(path) : path));
  return files.some(
    (file) =>
      startsAs(file, isBareModule) &&
      (statsOf(file)?.size ?? 0) < LONGEST_SHADER &&
      readFileSync(file).includes(REPORT_START),
  );
}

export async function symbolize({ operands, flags }: Arguments): Promise<Exit> {
  for (const path of operands) expectFreeStdin(path);
  const reported = new Set<string>();
  const onError = (error: Error): void => {
    const { message } = failureOf(error);
    if (!reported.has(message)) warn(message);
    reported.add(message);
  };
  let symbolizer: LogSymbolizer | undefined;
  /** The program's log must still get through, and must not wait for a failing server at every message. */
  const giveUp = (error: unknown): void => {
    if (!isSpirvError(error)) throw error;
    onError(error);
    warn("the rest of the log is copied as it is");
    symbolizer = undefined;
  };
  try {
    const shaders = await shadersFor(operands, flags, onError);
    const skipNotes = flags.json !== undefined;
    symbolizer = new LogSymbolizer(shaders, { quoter: await quoters(flags), onDamage: onError, skipNotes });
  } catch (error) {
    if (storesIn(flags).length === 0) throw error;
    giveUp(error);
  }
  let waiting: Line[] = [];
  let usualEnd = "\n";
  /** How much of the next line has been written, as a prompt is before its line end. */
  let written = 0;
  let [leftOut, isAtLineStart] = [0, true];
  for await (const { lines, pending, isLast } of liveLog()) {
    waiting = waiting.concat(lines);
    usualEnd = lines[0]?.end || usualEnd;
    let answers: SymbolizedLine[] | undefined;
    try {
      answers = await (pending ? symbolizer?.flush() : symbolizer?.add(lines.map(lineText)));
    } catch (error) {
      giveUp(error);
    }
    answers ??= waiting.map((line) => ({ text: lineText(line), locations: [], notes: [] }));
    const done = waiting.splice(0, answers.length);
    if (flags.json === undefined) {
      // The start of the first line may be out already.
      const isLeftOut = ({ isRepeat }: SymbolizedLine, at: number): boolean =>
        !!isRepeat && flags.all === undefined && !(at === 0 && written > 0);
      leftOut += answers.filter((answer, at) => answer.count && isLeftOut(answer, at)).length;
      const pieces = answers.flatMap((answer, at) =>
        isLeftOut(answer, at) ? [] : withNotes(done[at], answer.notes, usualEnd),
      );
      const bytes = Buffer.concat(pending ? [...pieces, pending] : pieces);
      writeBytes(bytes.subarray(written));
      isAtLineStart = bytes.length === 0 ? isAtLineStart : /[\r\n]/.test(bytes.toString("latin1", bytes.length - 1));
      written = pending?.length ?? Math.max(written - bytes.length, 0);
      const summary = isLast ? summaryOf(symbolizer, leftOut) : [];
      if (summary.length > 0) write((isAtLineStart ? "" : usualEnd) + summary.join(usualEnd) + usualEnd);
    } else for (const { notes: _, ...answer } of answers) print(JSON.stringify(answer));
    flush();
  }
  if (symbolizer?.silence && holdsProbe(operands)) warn(symbolizer.silence);
  return reported.size > 0 ? Exit.Failure : Exit.Success;
}
