// A probed run beside a reference, layer by layer.
import { SpirvError } from "../base/errors.js";
import type { ProbedLayer, Tap } from "../probe/model/manifest.js";
import { CandidateFinder } from "./candidates.js";
import { type Match, matchResult } from "./match.js";
import { isSaturated, NO_CLAMP, type Score, score } from "./score.js";
import { type ProbeRun, type Reference, readResult, type Tensor } from "./tensors.js";
import {
  culpritOf,
  inputLevels,
  isShortLived,
  jumps,
  type OwnFigures,
  type Scored,
  uncheckedBefore,
} from "./verdict.js";

/** One layer of a run, beside its reference. */
export interface ComparedLayer extends Pick<ProbedLayer, "layer" | "module" | "id" | "file" | "line"> {
  /** The key of the tensor that it was held to; null if it could not be matched. The whole model's key is "". */
  reference: string | null;
  /** The signal-to-noise ratio, in dB. An exact result has 150. */
  sqnr: number | null;
  /** The largest error, in the reference's units. */
  maxError: number | null;
  /** The share of its values that lie at the ends of its integer range, from 0 to 1. */
  saturated: number;
  /** How many of its values are NaN or infinite. */
  nonFinite: number;
  /** What had to be worked out to compare it or, if it could not be matched, why not. */
  notes: string[];
}

/** What `compare --json` prints for a run. */
export interface RunComparison {
  /** In run order. */
  rows: ComparedLayer[];
  /** The first layer where the error jumps; null if there is none. */
  first: ComparedLayer | null;
  /** The layers just before `first` that could not be matched. The fault may be in one of them. */
  unchecked: string[];
  /** False if only some layers were probed. The fault may then be in one that was not. */
  hasEveryLayer: boolean;
}

function notesOn({ key, role, zeroPoint }: Tap, match: Match, { fittedScale }: Score): string[] {
  const { layout, clamp, result, reference } = match;
  return [
    ![key, key.replace(/@\d+$/, ""), ""].includes(match.key) &&
      (role === "unnamed" ? "matched by its place in the run" : `fused with what follows, up to ${match.key}`),
    clamp !== NO_CLAMP && `after a ${clamp[1] === 6 ? "ReLU6" : "ReLU"}`,
    layout.text,
    result.limits && zeroPoint !== null && `zero point ${zeroPoint}`,
    fittedScale !== null && `scale fitted as ${fittedScale.toPrecision(3)}`,
    fittedScale !== null && !(result.hasZero && reference.hasZero) && "zero point fitted",
    reference.scale === null && "errors are in the reference's steps",
  ].filter((note) => typeof note === "string");
}

function whyUnmatched({ role, key }: Tap, { keys }: Reference): string {
  if (role === "inside") return `it is a value inside ${key}, not that module's output`;
  return keys.includes(key)
    ? `"${key}" in the reference has another shape, or is another value`
    : "the reference has no tensor for it";
}

function ownFigures(result: Tensor): OwnFigures {
  const { values } = result;
  let [saturated, atTop, nonFinite, nans] = [0, 0, 0, 0];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (isSaturated(result, value)) [saturated, atTop] = [saturated + 1, atTop + Number(value > 0)];
    if (!Number.isFinite(value)) [nonFinite, nans] = [nonFinite + 1, nans + Number(Number.isNaN(value))];
  }
  return { saturated: saturated / (values.length || 1), atTop: atTop / (values.length || 1), nonFinite, nans };
}

function unmatch(row: ComparedLayer, scored: Scored, why: string): void {
  Object.assign(row, { reference: null, sqnr: null, maxError: null, notes: [why] });
  scored.score = undefined;
}

/** An error that does not last is rounding that the next layer averages out, or else shows that the reference was another value. */
function firstWrong(rows: ComparedLayer[], layers: Scored[], hasEveryLayer: boolean): number {
  let levels = inputLevels(layers);
  for (const [at, layer] of layers.entries()) {
    if (!jumps(layer, levels[at], hasEveryLayer)) continue;
    if (!isShortLived(layers, at, levels[at])) return culpritOf(layers, at);
    const row = rows[at];
    if (layer.score?.isRounding) row.notes.push("its steps are coarse, but the next layer is sound");
    else
      unmatch(row, layer, `it differs from "${row.reference}", but the next layer is sound, so that is another value`);
    levels = inputLevels(layers);
  }
  return -1;
}

/** It holds a few tensors at a time. */
export async function compareResults(
  run: ProbeRun,
  reference: Reference,
  signal?: AbortSignal,
): Promise<RunComparison> {
  const { hasEveryLayer } = run.manifest;
  const finder = new CandidateFinder(run.manifest, reference);
  const [rows, layers]: [ComparedLayer[], Scored[]] = [[], []];
  for (const tap of run.manifest.taps) {
    signal?.throwIfAborted();
    const { layer, module, id, file, line, after, elementType } = tap;
    const result = await readResult(run, tap);
    const candidates = finder.of(tap, after.length === 1 ? rows[after[0]].reference : null);
    const match = await matchResult(tap, result, candidates, reference);
    const isCoarse = elementType !== "float32" || !!match?.reference.limits || after.some((at) => layers[at].isCoarse);
    const scored: Scored = { tap, score: match && score(match), isCoarse, ...ownFigures(result) };
    const { saturated, nonFinite } = scored;
    const row: ComparedLayer = {
      ...{ layer, module, id, file, line, reference: match?.key ?? null },
      ...{ sqnr: scored.score?.sqnr ?? null, maxError: scored.score?.maxError ?? null, saturated, nonFinite },
      notes: match && scored.score ? notesOn(tap, match, scored.score) : [],
    };
    layers.push(scored);
    rows.push(row);
    const isDoubtful = candidates.expected.length === 0 && jumps(scored, inputLevels(layers)[layers.length - 1], true);
    if (!match || isDoubtful) unmatch(row, scored, whyUnmatched(tap, reference));
  }
  if (layers.every((each) => !each.score)) {
    const [ours, theirs] = [run.manifest.taps.map(({ key }) => key), reference.keys].map((keys) =>
      keys.slice(0, 4).join(", "),
    );
    throw new SpirvError(
      "no-match",
      `no layer fits the reference by name and shape: the run has ${ours}, and the reference has ${theirs}`,
    );
  }
  const first = firstWrong(rows, layers, hasEveryLayer);
  const unchecked = first < 0 ? [] : uncheckedBefore(layers, first).map((at) => rows[at].layer);
  return { rows, first: rows[first] ?? null, unchecked, hasEveryLayer };
}
