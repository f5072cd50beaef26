// The groups that `profile` and `size` sum by.
import { cached } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { LexicalScope, Location } from "../index.js";
import { functionText } from "../reports/describe.js";
import { NO_NAME } from "../reports/name-column.js";
import { ownFrame } from "../reports/python-frames.js";
import type { Charges } from "./costs.js";
import type { Operators } from "./operators.js";

export const NO_LOCATION = "(no location)";

export const GROUPINGS = ["layer", "prefix", "line", "function", "callee", "op"] as const;

/** What costs are summed by. "function" is the innermost source function, and "callee" adds what it was inlined into. */
export type Grouping = (typeof GROUPINGS)[number];

/** The text of a row's group, or NO_NAME. */
export type Namer = (row: number, label: number) => number;

function sourceLine(location: Location): string | null {
  const { file, line } = ownFrame(location);
  return line === null ? null : `${file}:${line}`;
}

function innermostFunction(location: Location): string | null {
  return location.function && functionText(location.function);
}

function inlinedCopy(location: Location): string | null {
  const outermost = location.callers.at(-1);
  // An operator's callers are a Python stack, in which nothing is inlined.
  if (!outermost || location.names.length + location.tensorNames.length > 0) return innermostFunction(location);
  return `${functionText(location.function)} (inlined into ${functionText(outermost.function)})`;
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

export function namerFor(operators: Operators, by: Grouping, depth: number): Namer {
  const { module, texts } = operators;
  const numbers = new Map<string, number>();
  const add = (text: string): number => texts.add(text);
  const numberOf = (text: string | null): number => (text === null ? NO_NAME : cached(numbers, text, add));
  /** For a name that is the same throughout a DebugScope. */
  const byScope = (nameOf: (location: Location) => string | null, withCallers: boolean): Namer => {
    const known = new Map<LexicalScope | null, number>();
    return (row) => {
      const scope = module.scopeOf(row);
      const name = known.get(scope) ?? numberOf(nameOf(module.lookupRow(row, withCallers) as Location));
      if (scope) known.set(scope, name);
      return name;
    };
  };
  const enclosing = byScope(innermostFunction, false);
  const layer: Namer = (row, label) => {
    const text = operators.layerOf(row, label);
    return text === NO_NAME ? enclosing(row, label) : text;
  };
  const prefix: Namer = (row, label) => {
    const { parts, separator } = operators.pathOf(row, label);
    const text = parts.slice(0, depth).join(separator);
    return text === "" ? NO_NAME : texts.add(text);
  };
  const namers = new Map<Grouping, Namer>([
    ["layer", layer],
    ["prefix", prefix],
    ["line", (row) => numberOf(sourceLine(module.lookupRow(row, false) as Location))],
    ["function", enclosing],
    ["callee", byScope(inlinedCopy, true)],
    ["op", (row) => numberOf(module.code.opName(row))],
  ]);
  const namer = namers.get(by);
  if (!namer) throw new SpirvError("bad-timings", `costs are grouped by ${GROUPINGS.join(", ")}, not by ${by}`);
  return namer;
}
