import { cached, distinct, sum } from "../base/collections.js";
import { SpirvError } from "../base/errors.js";
import type { Location, SpirvModule } from "../index.js";
import { parseName } from "../index.js";
import { functionText } from "../reports/describe.js";
import { LayerPaths } from "../reports/layer-path.js";
import { ownFrame } from "../reports/python-frames.js";
import { attribute, Keys, type Target } from "./attribute.js";
import { readTimings, type Timings, type TimingsOptions } from "./timings.js";

/** What timings are summed by. */
export type Grouping = "layer" | "prefix" | "line" | "function" | "op";

/** Options for `profile`. */
export interface ProfileOptions extends TimingsOptions {
  /** By default "layer" for a graph, and "line" for a shader. */
  by?: Grouping;
  /** For "prefix": how many parts of a name. By default, the fewest that tell layers apart. */
  depth?: number;
  /** The graph that the emulation layer ran, where the timings fit several. */
  graph?: number;
  /** How many runs to leave out at the start, as warm-up. */
  skip?: number;
}

/** One group's cost. */
export interface ProfileRow {
  /** Null for the time that has no location. A cost that covers several groups has a row of its own, named "a + b". */
  name: string | null;
  /** In the profile's unit. */
  time: number;
  /** Of the total, from 0 to 1. */
  share: number;
  /** How many instructions it covers. */
  count: number;
}

/** Timings, summed by group. */
export interface Profile {
  /** The index of the module in its file. */
  module: number;
  /** What the rows are. */
  by: Grouping;
  /** For "prefix": how many parts of a name were used. */
  depth: number | null;
  /** Times in any unit of seconds become "ms". */
  unit: Timings["unit"];
  /** Times are the mean over this many runs. */
  runs: number;
  /** The total of each of those runs, in order. */
  runTotals: number[];
  /** The time of one run. */
  total: number;
  /** Costliest first. They add up to `total`. */
  rows: ProfileRow[];
  /** Each timed instruction. A cost that covers several is split evenly here. */
  instructions: {
    /** Its result id. */
    id: number | null;
    /** The byte of the module where it starts. */
    offset: number;
    /** Its name, such as "CONV2D". */
    op: string;
    /** In the profile's unit. */
    time: number;
  }[];
  /** For flame graphs: frames from the outermost in. They add up to `total`. */
  stacks: {
    /** From the outermost in. */
    frames: string[];
    /** In the profile's unit. */
    time: number;
  }[];
}

export const NO_LOCATION = "(no location)";

function sourceLine(location: Location): string | null {
  const { file, line } = ownFrame(location);
  return line === null ? null : `${file}:${line}`;
}

function telltaleDepth(paths: string[][]): number {
  const named = paths.filter((parts) => parts.length > 0);
  let depth = 1;
  while (
    named.some((parts) => parts.length > depth) &&
    named.every((parts) => parts[depth - 1] === named[0][depth - 1])
  )
    depth++;
  return depth;
}

function groupNamer(by: Grouping, depth: number, paths: LayerPaths): (location: Location) => string | null {
  const enclosing = (location: Location): string | null => location.function && functionText(location.function);
  const prefix = (location: Location): string | null => {
    const { parts, separator } = paths.first(location.names);
    return parts.slice(0, depth).join(separator) || null;
  };
  const namers = new Map<Grouping, (location: Location) => string | null>([
    ["layer", (location) => location.layer ?? enclosing(location)],
    ["prefix", prefix],
    ["line", sourceLine],
    ["function", enclosing],
    ["op", (location) => location.op],
  ]);
  const namer = namers.get(by);
  if (!namer)
    throw new SpirvError("bad-timings", `timings are grouped by ${[...namers.keys()].join(", ")}, not by ${by}`);
  return namer;
}

function framesOf(location: Location, paths: LayerPaths): string[] {
  const { parts } = paths.first(location.names);
  if (parts.length > 0) return [...parts, location.op];
  if (location.line === null) return [NO_LOCATION, location.op];
  return [...location.callers.slice(0, 256).reverse(), location]
    .map((frame) => functionText(frame.function))
    .concat(`${location.file}:${location.line}`);
}

/** Sums per-operation timings, given as the text or bytes of a file, by layer, layer-name prefix or source line. */
export function profile(module: SpirvModule, input: Uint8Array | string, options: ProfileOptions = {}): Profile {
  const keys = new Keys(module);
  const timings = readTimings(input, options, (label) => keys.has(label));
  const runTotals = new Map<string, number>();
  for (const { run, time } of timings.samples) runTotals.set(run, (runTotals.get(run) ?? 0) + time);
  const skipped = new Set([...runTotals.keys()].slice(0, options.skip ?? 0));
  const runs = runTotals.size - skipped.size;
  if (runs === 0) throw new SpirvError("bad-timings", `skipping ${options.skip} of ${runTotals.size} runs leaves none`);
  const times = new Map<Target, number>();
  for (const [at, target] of attribute(keys, timings, options.graph).entries()) {
    const { run, time } = timings.samples[at];
    if (!skipped.has(run)) times.set(target, (times.get(target) ?? 0) + time);
  }
  const costs = Array.from(times, ([{ rows, name }, time]) => {
    const label = name === undefined ? {} : { names: [name], layer: parseName(name).layer };
    return {
      time: time / runs,
      locations: rows.map((row): Location => ({ ...(module.lookupRow(row) as Location), ...label })),
    };
  });

  const paths = new LayerPaths();
  const by = options.by ?? (module.graphs.length > 0 ? "layer" : "line");
  const depth =
    options.depth ??
    telltaleDepth(costs.flatMap(({ locations }) => locations.map(({ names }) => paths.first(names).parts)));
  const groupOf = groupNamer(by, depth, paths);
  const groups = new Map<string | null, { time: number; offsets: Set<number> }>();
  const instructions = new Map<number, Profile["instructions"][number]>();
  const stacks = new Map<string, Profile["stacks"][number]>();
  const addStack = (frames: string[], time: number): void => {
    cached(stacks, JSON.stringify(frames), () => ({ frames, time: 0 })).time += time;
  };
  for (const { time, locations } of costs) {
    const names = distinct(locations.map(groupOf));
    const name = names.length > 1 ? names.map((each) => each ?? NO_LOCATION).join(" + ") : (names[0] ?? null);
    const group = cached(groups, name, () => ({ time: 0, offsets: new Set<number>() }));
    group.time += time;
    if (locations.length === 0) addStack([NO_LOCATION], time);
    for (const location of locations) {
      const { id, offset, op } = location;
      group.offsets.add(offset);
      cached(instructions, offset, () => ({ id, offset, op, time: 0 })).time += time / locations.length;
      addStack(framesOf(location, paths), time / locations.length);
    }
  }

  const total = sum(costs.map(({ time }) => time));
  const rows = Array.from(groups, ([name, { time, offsets }]) => ({
    name,
    time,
    share: total ? time / total : 0,
    count: offsets.size,
  }));
  return {
    module: module.index,
    by,
    depth: by === "prefix" ? depth : null,
    unit: timings.unit,
    runs,
    runTotals: [...runTotals.values()].slice(skipped.size),
    total,
    rows: rows.sort((a, b) => b.time - a.time),
    instructions: [...instructions.values()].sort((a, b) => a.offset - b.offset),
    stacks: [...stacks.values()],
  };
}

/** Two profiles, side by side. */
export interface ProfileComparison extends Pick<Profile, "by" | "unit"> {
  /** The first one's total. */
  before: number;
  /** The second one's total. */
  after: number;
  /** The largest change first. A group that one side lacks has 0 there. */
  rows: {
    /** As in a profile's row. */
    name: string | null;
    /** Its time in the first. */
    before: number;
    /** Its time in the second. */
    after: number;
    /** `after` less `before`. */
    change: number;
  }[];
}

/** Joins two profiles by group name, so they may be of different builds of a model. */
export function compareProfiles(before: Profile, after: Profile): ProfileComparison {
  if (before.unit !== after.unit || before.by !== after.by) {
    throw new SpirvError(
      "bad-timings",
      `${before.unit} by ${before.by} cannot be compared with ${after.unit} by ${after.by}`,
    );
  }
  const [old, fresh] = [before, after].map(({ rows }) => new Map(rows.map(({ name, time }) => [name, time])));
  const rows = distinct([...old.keys(), ...fresh.keys()]).map((name) => {
    const times = { before: old.get(name) ?? 0, after: fresh.get(name) ?? 0 };
    return { name, ...times, change: times.after - times.before };
  });
  rows.sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  return { by: before.by, unit: before.unit, before: before.total, after: after.total, rows };
}
