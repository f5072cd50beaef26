// The groups that `profile` and `size` sum by.
import { memoized } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import type { Location } from "../../core/lookup/location.js";
import { functionText } from "../text/describe.js";
import { chargedFrame, FRAME_CHOICES, type FrameChoice, pythonFunction } from "../text/python-frames.js";
import type { Charges } from "./charges.js";
import type { Operators } from "./operators.js";

export const NO_LOCATION = "(no location)";

export const GROUPINGS = ["layer", "prefix", "line", "function", "callee", "op"] as const;

/** What costs are summed by. "function" is the innermost source function, and "callee" adds what it was inlined into. */
export type Grouping = (typeof GROUPINGS)[number];

/** A row's group. `label` is its charge's. */
export type Namer = (row: number, label?: string) => string | null;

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
  const paths = modules
    .flatMap(({ operators, charges }) =>
      charges.flatMap(({ rows, label }) => rows.map((row) => operators.pathOf(row, label).parts)),
    )
    .filter(({ length }) => length > 0);
  let depth = 1;
  const isShared = (parts: string[]): boolean => parts[depth - 1] === paths[0][depth - 1];
  while (paths.every(isShared) && paths.some(({ length }) => length > depth)) depth++;
  return depth;
}

export function namerFor(operators: Operators, { by, depth, frame = "own" }: GroupedBy): Namer {
  if (!GROUPINGS.includes(by))
    throw new SpirvError("bad-timings", `costs are grouped by ${GROUPINGS.join(", ")}, not by ${by}`);
  if (!FRAME_CHOICES.includes(frame))
    throw new SpirvError("bad-timings", `a frame is ${FRAME_CHOICES.join(", ")}, not ${frame}`);
  const { resolver, code } = operators.module;
  const pythonFunctionIn = memoized((name: string) => pythonFunction(name, frame));
  const shown = memoized(functionText);
  const enclosing: Namer = (row) => {
    const name = operators.namesOf(row).map(pythonFunctionIn).find(Boolean) ?? resolver.locate(row, false).function;
    return name && shown(name);
  };
  const namers: Record<Grouping, Namer> = {
    layer: (row, label) => operators.layerOf(row, label) ?? enclosing(row),
    prefix(row, label) {
      const { parts, separator } = operators.pathOf(row, label);
      return parts.slice(0, depth ?? 0).join(separator) || null;
    },
    line: (row) => sourceLine(resolver.locate(row, false), frame),
    function: enclosing,
    callee: (row) => (operators.module.scopeOf(row)?.inlinedAt ? inlinedCopy(resolver.locate(row)) : enclosing(row)),
    op: (row) => code.opName(row),
  };
  return namers[by];
}
