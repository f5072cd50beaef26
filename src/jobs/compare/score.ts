// How far a result is from a reference, once it is known how their elements pair up.
import type { Layout } from "./layouts.js";
import type { Tensor } from "./tensors.js";

/** JSON has no infinity, and single precision holds no more than this. */
export const EXACT_DB = 150;

/** The range that a fused activation keeps. */
export type Clamp = readonly [low: number, high: number];
export const NO_CLAMP: Clamp = [-Infinity, Infinity];

export interface Pairing {
  result: Tensor;
  reference: Tensor;
  layout: Layout;
  clamp: Clamp;
}

export interface Score {
  sqnr: number;
  /** The same, against the reference's variation alone, so that a shared mean does not pass for agreement. */
  likeness: number;
  maxError: number;
  /** The share of the error that comes of values that lie beyond the integer range. */
  clippedError: number;
  /** The share of the values that lie at an end of the integer range, where the reference's lie beyond it. */
  clippedShare: number;
  /** The mean of the error's square. */
  noise: number;
  /** Whether the error is no more than one integer step, on average. */
  isRounding: boolean;
  /** How many values are NaN or infinite where the reference's are not. */
  newNonFinite: number;
  /** Null where it did not have to be fitted. */
  fittedScale: number | null;
}

export const decibels = (signal: number, noise: number): number =>
  noise === 0 ? EXACT_DB : Math.max(Math.min(10 * Math.log10(signal / noise), EXACT_DB), -EXACT_DB);

/** A value of 0 at the bottom of the range is what a ReLU gives, and is not saturation. */
export function isSaturated({ limits }: Tensor, value: number): boolean {
  return !!limits && value !== 0 && (value <= limits[0] || value >= limits[1]);
}

/** A step through all the elements that visits each once, and falls in with no axis. */
function strideFor(count: number): number {
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  let stride = Math.ceil(count * 0.618);
  while (divisor(count, stride) > 1) stride++;
  return stride;
}

function pairsOf({ result, reference, layout, clamp }: Pairing, most: number): [Float64Array, Float64Array] {
  const count = result.values.length;
  const [got, wanted] = [0, 1].map(() => new Float64Array(Math.min(count, most)));
  const stride = count > most ? strideFor(count) : 1;
  for (let at = 0, pair = 0; at < got.length; at++, pair = (pair + stride) % count) {
    got[at] = Math.max(result.values[layout.inResult(pair)], clamp[0]);
    const real = reference.values[layout.inReference(pair)] * (reference.scale ?? 1);
    wanted[at] = Math.min(Math.max(real, clamp[0]), clamp[1]);
  }
  return [got, wanted];
}

/** Least squares, over the values that are not saturated: those would stretch the scale, and hide part of their own error. */
function fitScale(
  { result, reference }: Pairing,
  got: Float64Array,
  wanted: Float64Array,
): [scale: number, offset: number] {
  for (const skipsSaturated of [true, false]) {
    let [count, x, y, xx, xy] = [0, 0, 0, 0, 0];
    for (let at = 0; at < got.length; at++) {
      if (!Number.isFinite(got[at] + wanted[at]) || (skipsSaturated && isSaturated(result, got[at]))) continue;
      count++;
      x += got[at];
      y += wanted[at];
      xx += got[at] ** 2;
      xy += got[at] * wanted[at];
    }
    const [meanX, meanY] = result.hasZero && reference.hasZero ? [0, 0] : [x / count, y / count];
    const scale = Math.abs((xy - meanX * y) / (xx - meanX * x));
    if (Number.isFinite(scale)) return [scale, meanY - scale * meanX];
  }
  return [0, 0];
}

/** What a result's values are multiplied by to be in the reference's units; null if that must be fitted. */
export function knownScale({ result, reference }: Pairing): number | null {
  if (result.origin === reference.origin) return result.scale ?? 1;
  return reference.scale === null ? null : result.scale;
}

/** The result's values and the reference's, both in the reference's units. */
export function realValues(pairing: Pairing): [Float64Array, Float64Array] {
  const [got, wanted] = pairsOf(pairing, Infinity);
  const known = knownScale(pairing);
  const [scale, offset] = known === null ? fitScale(pairing, got, wanted) : [known, 0];
  return [got.map((value) => scale * value + offset), wanted];
}

/** With `most`, only that many pairs are looked at. */
export function score(pairing: Pairing, most = Infinity, known: number | null = knownScale(pairing)): Score {
  const { result } = pairing;
  const [got, wanted] = pairsOf(pairing, most);
  const [scale, offset] = known === null ? fitScale(pairing, got, wanted) : [known, 0];
  let [count, total, signal, noise, clipped, maxError, newNonFinite, beyond] = [0, 0, 0, 0, 0, 0, 0, 0];
  for (let at = 0; at < got.length; at++) {
    if (!Number.isFinite(wanted[at])) continue;
    const isNumber = Number.isFinite(got[at]);
    const error = Math.abs((isNumber ? scale * got[at] + offset : 0) - wanted[at]);
    count++;
    total += wanted[at];
    signal += wanted[at] ** 2;
    noise += error ** 2;
    if (isSaturated(result, got[at]) && Math.abs(wanted[at] - offset) > Math.abs(scale * got[at])) {
      clipped += error ** 2;
      if (error > scale) beyond++;
    }
    if (!isNumber) newNonFinite++;
    else if (error > maxError) maxError = error;
  }
  return {
    sqnr: decibels(signal, noise),
    likeness: decibels(Math.max(signal - total ** 2 / (count || 1), 0), noise),
    maxError,
    clippedError: noise > 0 ? clipped / noise : 0,
    clippedShare: beyond / (count || 1),
    noise: noise / (count || 1),
    isRounding: !!result.limits && noise <= count * scale ** 2,
    newNonFinite,
    fittedScale: known === null ? scale : null,
  };
}
