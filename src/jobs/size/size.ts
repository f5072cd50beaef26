import { distinct, groupBy, sum } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import type { Step } from "../../core/containers/found.js";
import { bytesAt } from "../../model/code-runs.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { type Grouping, telltaleDepth } from "../profile/namers.js";
import { Operators } from "../profile/operators.js";
import type { FrameChoice } from "../text/python-frames.js";
import { doesApply, type Figures, MEASURES, type Measure, type SizeRow } from "./figures.js";
import { chargesOf, shippedRows, tally } from "./tally.js";

/** A whole model, or some of its modules. With `steps`, the weights outside a `.pte`'s delegates count too. */
export type SizeSubject = (Pick<Model, "modules"> & Partial<Pick<Model, "steps">>) | SpirvModule;

/** Options for `size`. */
export interface SizeOptions {
  /** By default "layer" for graphs, "op" for graphs that have no names, and "function" for shaders. */
  by?: Grouping;
  /** For "prefix": how many parts of a name. By default, the fewest that tell layers apart. */
  depth?: number;
  /** For "line" and "function": which frame of a Python stack is charged. By default, the innermost of your own code. */
  frame?: FrameChoice;
  /** What ranks the rows. By default the first of macs, weightBytes, activationBytes and bytes whose total is known and not 0. */
  measure?: Measure;
}

/** What `size --json` prints. */
export interface Size {
  /** What the rows are. "file" is only for the sum of several files. */
  by: Grouping | "file";
  /** For "prefix": how many parts of a name were used. */
  depth: number | null;
  /** What ranks the rows. */
  measure: Measure;
  /** The length of the modules. */
  moduleBytes: number;
  /** How much of that is debug instructions. */
  debugBytes: number;
  /** The sum of the rows, except that a weight that several share counts once. */
  total: Figures;
  /** Costliest first. */
  rows: SizeRow[];
}

export function modulesOf(subject: SizeSubject): SpirvModule[] {
  return "modules" in subject ? subject.modules : [subject];
}

function debugBytesOf(module: SpirvModule): number {
  return sum(shippedRows(module).map((row) => (module.code.isDebug(row) ? bytesAt(module, row) : 0)));
}

function defaultGrouping(modules: Operators[]): Grouping {
  const graphs = modules.filter(({ graphs }) => graphs.length > 0);
  if (graphs.length === 0) return "function";
  return graphs.some((operators) => operators.rows.some((row) => operators.layerOf(row) !== null)) ? "layer" : "op";
}

/** The weights that a `.pte` keeps for its CPU operators. What those operators compute is not known. */
function rowsOutsideDelegates(steps: Step[]): SizeRow[] {
  const groups = groupBy(steps, ({ op, weightBytes }) => (weightBytes > 0 ? `${op ?? "delegate inputs"} (CPU)` : null));
  return Array.from(groups, ([name, same]) => {
    const weightBytes = sum(same.map((step) => step.weightBytes));
    return { name, instructions: 0, bytes: 0, macs: null, weightBytes, activationBytes: null };
  });
}

/** Cost with no profiler: a graph's arithmetic and memory by layer, or a shader's bytes by function or line. */
export function size(subject: SizeSubject, options: SizeOptions = {}): Size {
  if (options.measure !== undefined && !MEASURES.includes(options.measure))
    throw new RangeError(`the measures are ${MEASURES.join(", ")}, not ${options.measure}`);
  const modules = modulesOf(subject).map((module) => new Operators(module));
  const by = options.by ?? defaultGrouping(modules);
  const depth = by === "prefix" ? (options.depth ?? telltaleDepth(chargesOf(modules, "instructions"))) : null;
  const { total, rows } = tally(modules, { by, depth, frame: options.frame });
  const outside = rowsOutsideDelegates(("steps" in subject && subject.steps) || []);
  if (outside.length > 0 && (total.weightBytes !== null || modules.length === 0))
    total.weightBytes = sum([total, ...outside].map(({ weightBytes }) => weightBytes ?? 0));
  const moduleBytes = sum(modules.map(({ module }) => module.byteLength));
  const debugBytes = sum(modulesOf(subject).map(debugBytesOf));
  return ranked({ by, depth, moduleBytes, debugBytes, total, rows: [...rows, ...outside] }, options.measure);
}

function ranked({ by, depth, ...figures }: Omit<Size, "measure">, wanted?: Measure): Size {
  const measure = wanted ?? MEASURES.find((each) => figures.total[each]) ?? "bytes";
  const ranks = [measure, ...MEASURES.filter((each) => each !== "instructions")];
  figures.rows.sort((a, b) => ranks.reduce((gap, each) => gap || (b[each] ?? 0) - (a[each] ?? 0), 0));
  return { by, depth, measure, ...figures };
}

function added(parts: Figures[]): Figures {
  return figuresFrom((measure) => {
    const figures = parts.filter((part) => doesApply(part, measure)).map((part) => part[measure] ?? Number.NaN);
    return figures.length === 0 || figures.includes(Number.NaN) ? null : sum(figures);
  });
}

/** Adds up the sizes of several files, by name: with a row for each file, or else for each group that they were measured by. */
export function sumSizes(files: Map<string, Size>, byFile = true, measure?: Measure): Size {
  const sizes = [...files.values()];
  const groups = groupBy(
    sizes.flatMap(({ rows }) => rows),
    (row) => JSON.stringify(row.name),
  );
  const rows = byFile
    ? Array.from(files, ([name, { total }]) => ({ name, ...total }))
    : Array.from(groups.values(), (same) => ({ name: same[0].name, ...added(same) }));
  const { by, depth } = byFile || sizes.length === 0 ? { by: "file" as const, depth: null } : sizes[0];
  const [moduleBytes, debugBytes] = [
    sum(sizes.map((each) => each.moduleBytes)),
    sum(sizes.map((each) => each.debugBytes)),
  ];
  return ranked({ by, depth, moduleBytes, debugBytes, total: added(sizes.map(({ total }) => total)), rows }, measure);
}

/** A group's figures in two files. */
export interface SizeChange {
  /** In the first. */
  before: Figures;
  /** In the second. */
  after: Figures;
  /** `after` less `before`; null where either is unknown. */
  change: Figures;
}

/** Two sizes, side by side. */
export interface SizeComparison extends Pick<Size, "by" | "measure">, SizeChange {
  /** The largest change first. A group that one side lacks has 0 there. */
  rows: (Pick<SizeRow, "name"> & SizeChange)[];
}

function figuresFrom(figure: (measure: Measure) => number | null): Figures {
  return {
    instructions: figure("instructions") ?? 0,
    bytes: figure("bytes") ?? 0,
    macs: figure("macs"),
    weightBytes: figure("weightBytes"),
    activationBytes: figure("activationBytes"),
  };
}

function changeOf(...sides: (Figures | undefined)[]): SizeChange {
  const [before, after] = sides.map((side) => figuresFrom((measure) => (side ? side[measure] : 0)));
  const change = figuresFrom((measure) => {
    const [old, fresh] = [before[measure], after[measure]];
    return old === null || fresh === null ? null : fresh - old;
  });
  return { before, after, change };
}

/** Joins two sizes by group name, so they may be of different builds of a model. */
export function compareSizes(before: Size, after: Size): SizeComparison {
  const { by, measure } = before;
  if (by !== after.by)
    throw new SpirvError("bad-timings", `sizes by ${by} cannot be compared with sizes by ${after.by}`);
  const [old, fresh] = [before, after].map(({ rows }) => new Map(rows.map((row) => [row.name, row])));
  const rows = distinct([...old.keys(), ...fresh.keys()]).map((name) => ({
    name,
    ...changeOf(old.get(name), fresh.get(name)),
  }));
  const ranks = [measure, ...MEASURES];
  rows.sort((a, b) =>
    ranks.reduce((gap, each) => gap || Math.abs(b.change[each] ?? 0) - Math.abs(a.change[each] ?? 0), 0),
  );
  return { by, measure, ...changeOf(before.total, after.total), rows };
}
