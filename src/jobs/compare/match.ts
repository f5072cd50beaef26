// Chooses the reference tensor, layout and fused activation for one layer's result.
import type { Tap } from "../probe/model/manifest.js";
import type { Candidates } from "./candidates.js";
import { layoutsOf } from "./layouts.js";
import { type Clamp, knownScale, NO_CLAMP, type Pairing, score } from "./score.js";
import { inUnitsOf, type Reference, type Tensor } from "./tensors.js";

const SAMPLE = 4096;
const RELU: Clamp = [0, Infinity];
const RELU6: Clamp = [0, 6];
/** Below this likeness, in dB, the values say nothing, and the usual layout is taken. */
const UNRELATED = 0.5;
const FAIR = 30;
/** What a tensor needs that names do not point to: where another is expected, and where none is. */
const [LIKE_ENOUGH_TO_REPLACE, LIKE_ENOUGH_ALONE] = [6, 12];

export interface Match extends Pairing {
  key: string;
  /** Whether names and order pointed to it. */
  isExpected: boolean;
  likeness: number;
}

function clampsFor({ role }: Tap, result: Tensor, reference: Tensor): Clamp[] {
  if (result.origin === reference.origin) return [NO_CLAMP];
  // Another run may have the same value, or have the ReLU fused into it.
  if (role === "before a clamp") return reference.origin === null ? [RELU] : [NO_CLAMP, RELU];
  // The quantiser leaves out a ReLU where 0 is the lowest value that a result can hold.
  if (result.limits?.[0] === 0) return [NO_CLAMP, RELU, RELU6];
  return reference.limits?.[0] === 0 ? [NO_CLAMP, RELU] : [NO_CLAMP];
}

/** A norm that only scales fits as well as the convolution before it, so of two that differ so little, the later wins. */
function isBetter(next: Match, best: Match): boolean {
  const gain = next.likeness - best.likeness;
  if (next.key === best.key) return gain > 0;
  if (gain === 0) return next.clamp === NO_CLAMP && best.clamp !== NO_CLAMP;
  return gain > -0.01;
}

/** A result whose scale is known may still have a constant folded into it, so a fair fit counts too. */
function likenessOf(pairing: Pairing): number {
  const { likeness } = score(pairing, SAMPLE);
  if (knownScale(pairing) === null || likeness >= FAIR) return likeness;
  return Math.max(likeness, Math.min(score(pairing, SAMPLE, null).likeness, FAIR) - 1);
}

const bestOf = (matches: Match[]): Match | undefined =>
  matches.reduce<Match | undefined>((best, next) => (!best || isBetter(next, best) ? next : best), undefined);

export async function matchResult(
  tap: Tap,
  result: Tensor,
  { expected, possible }: Candidates,
  source: Reference,
): Promise<Match | undefined> {
  const usual: Match[] = [];
  const best: Match[] = [];
  for (const key of [...expected, ...possible]) {
    const reference = inUnitsOf(result, tap, await source.read(key));
    const isExpected = expected.includes(key);
    const clamps = clampsFor(tap, result, reference);
    const ways = layoutsOf(result.shape, reference.shape).flatMap((layout) =>
      clamps.map((clamp): Match => {
        const pairing = { result, reference, layout, clamp };
        return { ...pairing, key, isExpected, likeness: likenessOf(pairing) };
      }),
    );
    if (ways.length === 0) continue;
    best.push(bestOf(ways) as Match);
    if (isExpected) usual.push(bestOf(ways.slice(0, clamps.length)) as Match);
  }
  const [named, other] = [true, false].map((side) => bestOf(best.filter(({ isExpected }) => isExpected === side)));
  const needed = named ? Math.max(named.likeness + 1, LIKE_ENOUGH_TO_REPLACE) : LIKE_ENOUGH_ALONE;
  if (other && other.likeness >= needed) return other;
  return named && named.likeness < UNRELATED ? bestOf(usual) : named;
}
