// The groups that `profile` and `size` sum by.
import { cached } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { Body } from "../code/table.js";
import { NO_NAME } from "../export/name-column.js";
import { OpNumbers } from "../export/op-numbers.js";
import { WordCursor } from "../export/word-cursor.js";
import type { Location } from "../model/location.js";
import type { LexicalScope } from "../shader/scopes.js";
import { functionText } from "../text/describe.js";
import { chargedFrame, FRAME_CHOICES, type FrameChoice, pythonFunction } from "../text/python-frames.js";
import type { Charges } from "./costs.js";
import type { Operators } from "./operators.js";

export const NO_LOCATION = "(no location)";

export const GROUPINGS = ["layer", "prefix", "line", "function", "callee", "op"] as const;

/** What costs are summed by. "function" is the innermost source function, and "callee" adds what it was inlined into. */
export type Grouping = (typeof GROUPINGS)[number];

/** The text of a row's group, or NO_NAME. */
export type Namer = (row: number, label: number) => number;

/** How rows are put into groups. */
export interface GroupedBy {
  by: Grouping;
  depth: number | null;
  frame?: FrameChoice;
}

function sourceLine(location: Location, frame: FrameChoice): string | null {
  const { file, line } = chargedFrame(location, frame);
  return line === null ? null : `${file}:${line}`;
}

function inlinedCopy({ function: name, callers }: Location): string {
  return `${functionText(name)} (inlined into ${functionText(callers.at(-1)?.function ?? null)})`;
}

/** The fewest parts of a name that tell layers apart. */
export function telltaleDepth(modules: Charges[]): number {
  let first: string[] | undefined;
  let [shared, longest] = [Infinity, 1];
  for (const charges of modules) {
    charges.forEach((_, rows, label) => {
      for (const row of rows) {
        const { parts } = charges.operators.pathOf(row, label);
        if (parts.length === 0) continue;
        first ??= parts;
        let same = 0;
        while (same < parts.length && parts[same] === first[same]) same++;
        shared = Math.min(shared, same);
        longest = Math.max(longest, parts.length);
      }
    });
  }
  return Math.min(shared + 1, longest);
}

function opNamer({ module: { code }, texts }: Operators): Namer {
  const cursor = new WordCursor(code);
  const numbers = new OpNumbers();
  const names: number[] = [];
  return (row) => {
    const start = cursor.seek(row);
    const number = numbers.of(cursor.words, start);
    while (names.length <= number) names.push(NO_NAME);
    if (names[number] === NO_NAME) names[number] = texts.add(code.opName(row));
    return names[number];
  };
}

export function namerFor(operators: Operators, { by, depth, frame = "own" }: GroupedBy): Namer {
  if (!FRAME_CHOICES.includes(frame))
    throw new SpirvError("bad-timings", `a frame is ${FRAME_CHOICES.join(", ")}, not ${frame}`);
  const { module, texts } = operators;
  let [lastText, lastNumber]: [string | null, number] = [null, NO_NAME];
  const numberOf = (text: string | null): number => {
    if (text !== lastText) [lastText, lastNumber] = [text, text === null ? NO_NAME : texts.add(text)];
    return lastNumber;
  };
  const locate = (row: number, withCallers = false): Location => module.lookupRow(row, withCallers) as Location;
  const functions = new Map<string | null, number>();
  const addFunction = (name: string | null): number => numberOf(name && functionText(name));
  // With no scope or line, nothing but the OpFunction has a say.
  const holders = new Map<Body, string | null>();
  const functionAt = (row: number): string | null => {
    const body = module.code.bodyAt(row);
    if (body?.kind !== "function") return pythonFunction(operators.namesOf(row), frame) ?? locate(row).function;
    const scope = module.scopeOf(row);
    if (scope) return scope.function;
    return module.lineOf(row) ? locate(row).function : cached(holders, body, () => locate(row).function);
  };
  const enclosing: Namer = (row) => cached(functions, functionAt(row), addFunction);
  const copies = new Map<LexicalScope, number>();
  const callee: Namer = (row, label) => {
    const scope = module.scopeOf(row);
    return scope?.inlinedAt
      ? cached(copies, scope, () => numberOf(inlinedCopy(locate(row, true))))
      : enclosing(row, label);
  };
  const layer: Namer = (row, label) => {
    const text = operators.layerOf(row, label);
    return text === NO_NAME ? enclosing(row, label) : text;
  };
  const prefix: Namer = (row, label) => {
    const { parts, separator } = operators.pathOf(row, label);
    const text = parts.slice(0, depth ?? 0).join(separator);
    return text === "" ? NO_NAME : texts.add(text);
  };
  const namers = new Map<Grouping, Namer>([
    ["layer", layer],
    ["prefix", prefix],
    ["line", (row) => numberOf(sourceLine(locate(row, true), frame))],
    ["function", enclosing],
    ["callee", callee],
    ["op", opNamer(operators)],
  ]);
  const namer = namers.get(by);
  if (!namer) throw new SpirvError("bad-timings", `costs are grouped by ${GROUPINGS.join(", ")}, not by ${by}`);
  return namer;
}
