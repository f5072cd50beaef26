import { distinct, sum } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import { LazyList } from "../base/lazy-list.js";
import type { Model } from "../model/model.js";
import type { SpirvModule } from "../model/module.js";
import { type Grouping, telltaleDepth } from "../profile/namers.js";
import { Operators } from "../profile/operators.js";
import type { FrameChoice } from "../text/python-frames.js";
import { chargesOf } from "./charges.js";
import { type Figures, MEASURES, type Measure, type SizeRow } from "./figures.js";
import { Tally, TOTAL } from "./tally.js";

/** A whole model, or some of its modules. */
export type SizeSubject = Pick<Model, "modules"> | SpirvModule;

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
  /** What the rows are. */
  by: Grouping;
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
  /** Costliest first. Built when first read. */
  rows: SizeRow[];
}

/** The same, with no object for a row until it is read. */
export interface SizeSummary extends Omit<Size, "rows"> {
  rows(): LazyList<SizeRow>;
}

export function modulesOf(subject: SizeSubject): SpirvModule[] {
  return "modules" in subject ? subject.modules : [subject];
}

function defaultGrouping(modules: Operators[]): Grouping {
  const graphs = modules.filter(({ graphs }) => graphs.length > 0);
  if (graphs.length === 0) return "function";
  return graphs.some((operators) => operators.hasLayers) ? "layer" : "op";
}

export function summarizeSize(subject: SizeSubject, options: SizeOptions): SizeSummary {
  if (options.measure !== undefined && !MEASURES.includes(options.measure))
    throw new RangeError(`the measures are ${MEASURES.join(", ")}, not ${options.measure}`);
  const modules = modulesOf(subject).map((module) => new Operators(module));
  const by = options.by ?? defaultGrouping(modules);
  const depth = by === "prefix" ? (options.depth ?? telltaleDepth(chargesOf(modules, "instructions"))) : null;
  const tally = new Tally(modules, { by, depth, frame: options.frame });
  const { name: _, ...total } = tally.sums.rowOf(TOTAL, null);
  const measure = options.measure ?? MEASURES.find((each) => total[each]) ?? "bytes";
  const rows = (): LazyList<SizeRow> => {
    const order = Array.from({ length: tally.count - 1 }, (_, at) => at + 1).sort(tally.sums.comparer(measure));
    return new LazyList(order.length, (at) => tally.sums.rowOf(order[at], tally.nameOf(order[at])));
  };
  const moduleBytes = sum(modules.map(({ module }) => module.byteLength));
  return { by, depth, measure, moduleBytes, debugBytes: tally.debugBytes, total, rows };
}

export function sizeFrom({ rows, ...rest }: SizeSummary): Size {
  let built: SizeRow[] | undefined;
  return {
    ...rest,
    get rows() {
      built ??= [...rows()];
      return built;
    },
    set rows(list) {
      built = list;
    },
  };
}

/** Cost with no profiler: a graph's arithmetic and memory by layer, or a shader's bytes by function or line. */
export function size(subject: SizeSubject, options: SizeOptions = {}): Size {
  return sizeFrom(summarizeSize(subject, options));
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
