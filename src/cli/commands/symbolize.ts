import { setTimeout } from "node:timers/promises";
import { shownPath } from "../../base/addresses.js";
import { isSpirvError } from "../../base/errors.js";
import { statsOf } from "../../node/same-file.js";
import { shadersUnder } from "../../node/shader-files.js";
import { searchOf } from "../../node/store/open.js";
import { isFolder } from "../../node/walk.js";
import { moduleLabel } from "../../reports/choose-module.js";
import { LogSymbolizer, type SymbolizedLine } from "../../symbolize/log-symbolizer.js";
import { type Shader, storedShader } from "../../symbolize/shaders.js";
import { type Arguments, Exit, expectFreeStdin, type Flags, storesIn, UsageError } from "../arguments.js";
import { failureOf } from "../failure.js";
import { decodeOptions, openModel, quoters } from "../open.js";
import { flush, print, warn, writeBytes } from "../output.js";
import { type Line, lineText, stdinLines } from "../stdin-lines.js";

/** How long a line waits for the rest of its message, when a running program has fallen silent. */
const PATIENCE_MS = 100;

/** The log's own bytes and line ends go through. Notes end as their line does, or else as `usualEnd`. */
function withNotes({ bytes, end }: Line, notes: string[], usualEnd: string): Buffer[] {
  const noteEnd = end || usualEnd;
  return [bytes, Buffer.from(notes.length === 0 ? end : noteEnd + notes.join(noteEnd) + noteEnd)];
}

async function shadersFor(paths: string[], flags: Flags, onError: (error: Error) => void): Promise<Shader[]> {
  // With a store, a module that has no debug id may have several builds, and each message is asked of them all.
  const mayHaveBuilds =
    storesIn(flags).length > 0 && [flags.sidecar, flags.module, flags.partial].every((flag) => flag === undefined);
  const opened =
    paths.length === 1 &&
    !isFolder(paths[0]) &&
    (await openModel(paths[0], flags).catch((error) => {
      if (!mayHaveBuilds || !isSpirvError(error, "ambiguous-key") || !statsOf(paths[0])) throw error;
    }));
  if (opened) {
    const { modules } = opened;
    return modules.map((module) => ({
      label: modules.length > 1 ? `module ${moduleLabel(module)}` : shownPath(paths[0]),
      names: [shownPath(paths[0]), module.name ?? []].flat(),
      sources: module.units.flatMap(({ file }) => file ?? []),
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

/** The lines of standard input as they come; null when `isWaiting` and none has come for a while. */
async function* linesOrSilence(isWaiting: () => boolean): AsyncGenerator<Line[] | null> {
  const input = stdinLines();
  for (;;) {
    const next = input.next();
    if (isWaiting() && (await Promise.race([next, setTimeout(PATIENCE_MS, null, { ref: false })])) === null) yield null;
    const { done, value } = await next;
    if (done) return yield null;
    yield value;
  }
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
    symbolizer = new LogSymbolizer(shaders, { quoter: await quoters(flags), onDamage: onError });
  } catch (error) {
    if (storesIn(flags).length === 0) throw error;
    giveUp(error);
  }
  let waiting: Line[] = [];
  let usualEnd = "\n";
  for await (const lines of linesOrSilence(() => waiting.length > 0)) {
    waiting = waiting.concat(lines ?? []);
    usualEnd = lines?.[0]?.end || usualEnd;
    let answers: SymbolizedLine[] | undefined;
    try {
      answers = await (lines ? symbolizer?.add(lines.map(lineText)) : symbolizer?.flush());
    } catch (error) {
      giveUp(error);
    }
    answers ??= waiting.map((line) => ({ text: lineText(line), locations: [], notes: [] }));
    const done = waiting.splice(0, answers.length);
    if (flags.json === undefined)
      writeBytes(Buffer.concat(answers.flatMap(({ notes }, at) => withNotes(done[at], notes, usualEnd))));
    else for (const { notes: _, ...answer } of answers) print(JSON.stringify(answer));
    flush();
  }
  return reported.size > 0 ? Exit.Failure : Exit.Success;
}
