// A tensor with one scale can look sound as a whole, while its smaller channels have been rounded away.
import { elementCount } from "../../core/base/shapes.js";
import { decibels } from "./score.js";

/** Fewer values do not tell a channel's ratio. */
const FEWEST_VALUES = 16;
/** Under this ratio, in dB, a channel holds next to nothing. */
const LOST_DB = 3;
/** Sound tensors have some channels that are nearly dead. */
const LEAST_LOST_SHARE = 0.25;

export interface LostChannels {
  axis: number;
  count: number;
  /** How many the axis has. */
  of: number;
}

function lostAlong(axis: number, shape: number[], got: ArrayLike<number>, wanted: ArrayLike<number>): LostChannels {
  const [of, stride] = [shape[axis], elementCount(shape.slice(axis + 1))];
  const [signal, noise, nonZero] = [0, 1, 2].map(() => new Float64Array(of));
  for (let at = 0; at < wanted.length; at++) {
    const channel = Math.floor(at / stride) % of;
    signal[channel] += wanted[at] ** 2;
    noise[channel] += (got[at] - wanted[at]) ** 2;
    nonZero[channel] += Number(wanted[at] !== 0);
  }
  // A channel that a ReLU has mostly turned off has little to lose.
  const isLost = (channel: number): boolean =>
    2 * nonZero[channel] * of > wanted.length && decibels(signal[channel], noise[channel]) < LOST_DB;
  return { axis, of, count: [...signal.keys()].filter(isLost).length };
}

/** Along the axis that has the largest share of them; null if none has enough to count. Both sides are in the order of `shape`. */
export function lostChannels(shape: number[], got: ArrayLike<number>, wanted: ArrayLike<number>): LostChannels | null {
  const axes = [...shape.keys()].filter((axis) => shape[axis] > 1 && wanted.length >= FEWEST_VALUES * shape[axis]);
  const [worst] = axes
    .map((axis) => lostAlong(axis, shape, got, wanted))
    .sort((a, b) => b.count / b.of - a.count / a.of);
  return worst && worst.count >= LEAST_LOST_SHARE * worst.of ? worst : null;
}

export const lostText = ({ axis, count, of }: LostChannels): string =>
  `${count} of the ${of} channels along axis ${axis} are under ${LOST_DB} dB`;
