import type { FrameChoice } from "../text/python-frames.js";
import type { Grouping } from "./namers.js";
import type { Statistic } from "./statistics.js";
import type { Timings, TimingsOptions } from "./timings.js";

/** Options for `profile`. */
export interface ProfileOptions extends TimingsOptions {
  /** By default "layer" for a graph, and "line" for a shader. */
  by?: Grouping;
  /** For "prefix": how many parts of a name. By default, the fewest that tell layers apart. */
  depth?: number;
  /** For "line" and "function": which frame of a Python stack is charged. By default, the innermost of your own code. */
  frame?: FrameChoice;
  /** The graph that the emulation layer ran, where the timings fit several. */
  graph?: number;
  /** How many runs to leave out at the start. By default, those that took over three times the median of the runs after them. */
  skip?: number;
  /** How each operator's times in the other runs become one. The default is the mean. */
  stat?: Statistic;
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
  /** How the runs were combined. */
  stat: Statistic;
  /** Times are that statistic of this many runs. */
  runs: number;
  /** The total of each of those runs, in order. */
  runTotals: number[];
  /** The total of each run that was left out at the start. */
  skippedTotals: number[];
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
