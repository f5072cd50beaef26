// The verdict on a run that is held to a reference by module, or to another run.
import type { Tap } from "../probe/model/manifest.js";
import type { LostChannels } from "./channels.js";
import type { Score } from "./score.js";

/** What a result shows with no reference. The first two are shares, and the others counts. */
export interface OwnFigures {
  saturated: number;
  atTop: number;
  nonFinite: number;
  nans: number;
}

export interface Scored extends OwnFigures {
  tap: Tap;
  /** The key of its reference. */
  key: string | null;
  score?: Score;
  notes: string[];
  /** Where it is right but for a constant factor, which `score` leaves out: that, and its score as it stands. */
  scaled?: { factor: number; score: Score };
  /** Whether either side is quantised, or of half precision. */
  isCoarse: boolean;
  hasBlankReference?: boolean;
  /** Only of the model's output. */
  lost?: LostChannels | null;
}

export interface Coverage {
  hasEveryLayer: boolean;
  /** Whether the reference lacks some kinds of module. */
  isPartial: boolean;
}

/** Layers are given by position, and -1 is none. */
export interface Judgement {
  verdict: "wrong" | "sound" | "unchecked";
  first: number;
  suspects: number[];
  /** The layer that stands for the model's output. */
  output: number;
}

/** A layer's signal-to-noise ratio is under `floor`, and at least `drop` under that of its inputs, in dB. */
interface Jump {
  floor: number;
  drop: number;
}

// Sound int8 layers of ResNet-18, MobileNetV2 and MiniLM lost up to 11 dB at a step, and up to 7 on the way below 12.
const DEEP: Jump = { floor: 12, drop: 9 };
const STEEP: Jump = { floor: 20, drop: 16 };
const CLIPPED: Jump = { floor: 20, drop: 6 };
// Sound layers in single precision kept over 110 dB. A device may compute them in half precision, at about 60.
const FINE: Jump = { floor: 45, drop: 25 };
/** A sound layer clips a few outliers. */
const MUCH_SATURATED = 0.01;
/** A layer is about as good as an earlier one if it is within `slack` of that, or of `best`. */
const AS_GOOD = { coarse: { best: 23, slack: 4 }, fine: { best: 100, slack: 20 } };
/** A layer is far better than an earlier one by this much. */
const FAR_BETTER = 12;
const SOUND = { coarse: 20, fine: 60 };
/** An output under this is wrong, however slowly it got there. */
const DRIFTED = 6;
const MOST_SUSPECTS = 8;

/** The lowest ratio of the nearest scored layers that each is computed from; Infinity if there are none. */
export function inputLevels(layers: Scored[]): number[] {
  const levels: number[] = [];
  for (const { tap } of layers) levels.push(Math.min(...tap.after.map((at) => layers[at].score?.sqnr ?? levels[at])));
  return levels;
}

export const isClipped = ({ score, saturated }: Scored): boolean =>
  saturated >= MUCH_SATURATED && (score?.clippedError ?? 0) > 0.5;

/** Where only some layers were probed, the drop may have been spread over those between. */
export function jumps(layer: Scored, level: number, hasEveryLayer: boolean): boolean {
  const { score, isCoarse, nans } = layer;
  if (!score) return nans > 0;
  const kinds = isCoarse ? [DEEP, ...(isClipped(layer) ? [CLIPPED] : hasEveryLayer ? [STEEP] : [])] : [FINE];
  return score.newNonFinite > 0 || kinds.some(({ floor, drop }) => score.sqnr < floor && level - score.sqnr >= drop);
}

/** The nearest scored layers that are computed from the one at `start`. */
function followersOf(layers: Scored[], start: number): Score[] {
  const [reached, followers] = [new Set([start]), [] as Score[]];
  for (const [at, { tap, score }] of layers.entries()) {
    if (!tap.after.some((earlier) => reached.has(earlier))) continue;
    if (score) followers.push(score);
    else reached.add(at);
  }
  return followers;
}

/** Whether all that is computed from a layer is far better than it, and about as good as what came before it. */
function isShortLived(layers: Scored[], at: number, level: number): boolean {
  const { score, isCoarse } = layers[at];
  if (!score || score.newNonFinite > 0 || isClipped(layers[at])) return false;
  const { best, slack } = isCoarse ? AS_GOOD.coarse : AS_GOOD.fine;
  const sound = Math.max(Math.min(level, best) - slack, score.sqnr + FAR_BETTER);
  const followers = followersOf(layers, at);
  return followers.length > 0 && followers.every(({ likeness }) => likeness >= sound);
}

/** The unmatched layers between one and the nearest scored ones that it is computed from, in run order. */
export function uncheckedBefore(layers: Scored[], start: number): number[] {
  const found = new Set([start]);
  for (const at of found) for (const earlier of layers[at].tap.after) if (!layers[earlier].score) found.add(earlier);
  return [...found].slice(1).sort((a, b) => a - b);
}

/** The unmatched layers that no scored one is computed from. */
export function uncheckedEnds(layers: Scored[]): Scored[] {
  const covered = new Set(layers.flatMap(({ score }, at) => (score ? at : [])));
  for (const at of covered) for (const earlier of layers[at].tap.after) covered.add(earlier);
  return layers.filter((_, at) => !covered.has(at));
}

/** The layer that jumps, unless an unmatched one just before it plainly clips or overflows. A GELU saturates only at the bottom. */
function culpritOf(layers: Scored[], at: number): number {
  const isSuspect = ({ atTop, nonFinite }: Scored): boolean =>
    layers[at].score?.newNonFinite ? nonFinite > 0 : atTop >= 5 * MUCH_SATURATED && !isClipped(layers[at]);
  return uncheckedBefore(layers, at).find((earlier) => isSuspect(layers[earlier])) ?? at;
}

export function unmatch(layer: Scored, why: string): void {
  Object.assign(layer, { key: null, score: undefined, scaled: undefined, notes: [why] });
}

/** A factor is a fault, and not a constant that was folded in, once the layers after it go wrong. This is the first that has it. */
function firstScaled(layers: Scored[], start: number): number {
  const before = [start, ...uncheckedBefore(layers, start)].flatMap((at) => layers[at].tap.after);
  const scaled = before.find((at) => layers[at].scaled);
  return scaled === undefined ? start : firstScaled(layers, scaled);
}

/** Whether a layer that is computed from one, however much later, is sound. */
function recovers(layers: Scored[], start: number): boolean {
  const reached = new Set([start]);
  for (const [at, { tap }] of layers.entries()) if (tap.after.some((earlier) => reached.has(earlier))) reached.add(at);
  return [...reached]
    .slice(1)
    .some((at) => (layers[at].score?.likeness ?? 0) >= (layers[at].isCoarse ? SOUND.coarse : SOUND.fine));
}

/**
 * The position of the first layer to go wrong; -1 if none does. An error that does not last is rounding that the next layer
 * averages out, or else shows that the reference was another value, and then that layer is unmatched.
 */
function firstWrong(layers: Scored[], { hasEveryLayer, isPartial }: Coverage): number {
  let levels = inputLevels(layers);
  for (const [at, layer] of layers.entries()) {
    if (layer.scaled && layer.key === "") return firstScaled(layers, at);
    const mayLackNorm =
      isPartial && !!layer.score && jumps(layer, Infinity, true) && !isClipped(layer) && recovers(layers, at);
    if (!mayLackNorm && !jumps(layer, levels[at], hasEveryLayer)) continue;
    if (!mayLackNorm && !isShortLived(layers, at, levels[at]))
      return isClipped(layer) ? at : firstScaled(layers, culpritOf(layers, at));
    if (layer.score?.isRounding) layer.notes.push("its steps are coarse, but the next layer is sound");
    else unmatch(layer, `it differs from "${layer.key}", but what follows is sound, so that is another value`);
    levels = inputLevels(layers);
  }
  return -1;
}

/** A fitted scale hides an error that is only one of scale, until a later layer adds or bends it. The nearest come first. */
function fittedBefore(layers: Scored[], start: number): number[] {
  if (isClipped(layers[start]) || layers[start].nonFinite > 0) return [];
  const before = new Set([start]);
  for (const at of before) for (const earlier of layers[at].tap.after) before.add(earlier);
  return [...before].slice(1).filter((at) => (layers[at].score?.fittedScale ?? null) !== null);
}

/** The layers at which the ratio falls most. */
function steepest(layers: Scored[]): number[] {
  const levels = inputLevels(layers);
  const fall = (at: number): number =>
    Number.isFinite(levels[at]) ? levels[at] - (layers[at].score?.sqnr ?? Infinity) : 0;
  return [...layers.keys()].filter((at) => fall(at) > 0).sort((a, b) => fall(b) - fall(a));
}

/** In turn: a jump in the error, an output that has lost channels or has drifted, and a reference that says nothing of the output. */
export function judge(layers: Scored[], coverage: Coverage): Judgement {
  const first = firstWrong(layers, coverage);
  const isHeld = ({ score, hasBlankReference }: Scored): boolean => !!score || !!hasBlankReference;
  const own = layers.findIndex((layer) => layer.tap.isModelOutput && isHeld(layer));
  const output = own >= 0 ? own : layers.findLastIndex(isHeld);
  const wrong = (at: number, suspects: number[]): Judgement => ({
    verdict: "wrong",
    first: at,
    suspects: suspects.slice(0, MOST_SUSPECTS),
    output,
  });
  if (first >= 0) return wrong(first, [...uncheckedBefore(layers, first), ...fittedBefore(layers, first)]);
  const { score, lost } = layers[output] ?? {};
  if (!score) return { verdict: "unchecked", first, suspects: [], output };
  if (score.sqnr < DRIFTED) return wrong(-1, steepest(layers));
  if (lost) return wrong(output, uncheckedBefore(layers, output));
  const lacksOutput = uncheckedEnds(layers).some(({ tap }) => tap.isModelOutput);
  return { verdict: lacksOutput ? "unchecked" : "sound", first, suspects: [], output };
}

export const isRough = (layers: Scored[], { verdict, output }: Judgement): boolean =>
  verdict === "sound" && (layers[output].score?.sqnr ?? 0) < SOUND.coarse;
