// What a .pte runs, with the source lines that each delegate covers.
import type { Step } from "../../core/containers/found.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { delegatesOf } from "../../model/segments.js";
import { ownFrame } from "../text/python-frames.js";

/** A line of source. */
export interface SourceLine {
  /** As the producer spelled it. */
  file: string;
  /** From 1. */
  line: number;
}

/** A step of a `.pte`, with its place in the source. */
export interface PlacedStep extends Step {
  /** Only for a delegate: the line of its first operator; null if none has one. */
  first?: SourceLine | null;
  /** The source line of the delegate's last operator. */
  last?: SourceLine | null;
}

/** Passes add and move these, so their lines say little about where a delegate starts or ends. */
const PLUMBING = ["RESCALE", "RESHAPE", "TRANSPOSE"];

function endsOf(modules: SpirvModule[]): Pick<PlacedStep, "first" | "last"> {
  const operators = modules.flatMap((module) => {
    const { code } = module;
    const rows = [...code.ids.keys()].filter((row) => code.isExecutable(row));
    return rows.map((row) => ({ module, row, isPlumbing: PLUMBING.includes(code.opName(row)) }));
  });
  const [first, last] = [operators, operators.toReversed()].map((ordered) => {
    for (const { module, row } of ordered.toSorted((a, b) => Number(a.isPlumbing) - Number(b.isPlumbing))) {
      const location = module.lookupRow(row);
      const { file = null, line = null } = location ? ownFrame(location) : {};
      if (file !== null && line !== null) return { file, line };
    }
    return null;
  });
  return { first, last };
}

export function placedSteps({ steps, modules }: Model): PlacedStep[] | null {
  const modulesOf = ({ method, delegate }: Step): SpirvModule[] =>
    modules.filter((module) => delegatesOf(module).some((use) => use.method === method && use.delegate === delegate));
  return steps?.map((step) => (step.kind === "delegate" ? { ...step, ...endsOf(modulesOf(step)) } : step)) ?? null;
}
