// A probed run beside a reference, layer by layer.
import { distinct } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { elementCount } from "../../core/base/shapes.js";
import { distinctPlaces, type Suspect, type Tap } from "../probe/model/manifest.js";
import { CandidateFinder } from "./candidates.js";
import { lostChannels, lostText } from "./channels.js";
import {
  type ComparedLayer,
  decibelText,
  errorOf,
  layerText,
  ROUGH,
  type RunComparison,
  signsOf,
} from "./comparison.js";
import { type Match, matchResult } from "./match.js";
import { keyedAsIn } from "./moved-layers.js";
import { compareRecorded } from "./recorded/compare-recorded.js";
import { EXACT_DB, isSaturated, knownScale, NO_CLAMP, type Pairing, realValues, score } from "./score.js";
import { isBlank, type ProbeRun, type Reference, readResult, type Tensor } from "./tensors.js";
import {
  inputLevels,
  isClipped,
  isRough,
  type Judgement,
  judge,
  jumps,
  type OwnFigures,
  type Scored,
  uncheckedBefore,
  uncheckedEnds,
  unmatch,
} from "./verdict.js";

function notesOn({ tap: { key, role, zeroPoint }, score, scaled }: Scored, match: Match): string[] {
  const fittedScale = scaled ? null : (score?.fittedScale ?? null);
  const { layout, clamp, result, reference } = match;
  return [
    ![key, key.replace(/@\d+$/, ""), ""].includes(match.key) &&
      (role === "unnamed" ? "matched by its place in the run" : `fused with what follows, up to ${match.key}`),
    clamp !== NO_CLAMP && `after a ${clamp[1] === 6 ? "ReLU6" : "ReLU"}`,
    scaled && `${Number(scaled.factor.toPrecision(3))} times the reference`,
    layout.text,
    result.limits && zeroPoint !== null && `zero point ${zeroPoint}`,
    fittedScale !== null && `scale fitted as ${fittedScale.toPrecision(3)}`,
    fittedScale !== null && !(result.hasZero && reference.hasZero) && "zero point fitted",
    reference.scale === null && "errors are in the reference's steps",
  ].filter((note) => typeof note === "string");
}

async function whyUnmatched({ role, key, shape }: Tap, { keys, read }: Reference): Promise<string> {
  if (role === "inside") return `it is a value inside ${key}, not that module's output`;
  if (!keys.includes(key)) return "the reference has no tensor for it";
  const theirs = (await read(key)).shape;
  const fault =
    elementCount(theirs) === elementCount(shape)
      ? "is another value"
      : `is ${theirs.join("x")}, and the result is ${shape.join("x")}`;
  return `"${key}" in the reference ${fault}`;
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

/** `earlier` are the layers before it. */
async function scoreLayer(
  run: ProbeRun,
  reference: Reference,
  finder: CandidateFinder,
  earlier: Scored[],
): Promise<[Scored, Match | undefined]> {
  const tap = run.manifest.taps[earlier.length];
  const { after, elementType } = tap;
  const result = await readResult(run, tap);
  const candidates = await finder.of(tap, after.length === 1 ? earlier[after[0]].key : null);
  const match = await matchResult(tap, result, candidates, reference);
  const isCoarse = elementType !== "float32" || !!match?.reference.limits || after.some((at) => earlier[at].isCoarse);
  const layer: Scored = {
    tap,
    key: match?.key ?? null,
    score: match && score(match),
    notes: [],
    isCoarse,
    ...ownFigures(result),
  };
  const level = inputLevels([...earlier, layer])[earlier.length];
  const known = match && result.origin !== match.reference.origin && knownScale(match);
  if (match && layer.score && known && jumps(layer, level, true)) {
    const fitted = score(match, Infinity, null);
    if (!jumps({ ...layer, score: fitted }, level, true))
      Object.assign(layer, {
        score: fitted,
        scaled: { factor: known / (fitted.fittedScale ?? 1), score: layer.score },
      });
  }
  if (match && isBlank(match.reference)) {
    unmatch(layer, `"${match.key}" in the reference is all zeros or NaNs`);
    layer.hasBlankReference = true;
  } else if (!match || (candidates.expected.length === 0 && jumps(layer, level, true)))
    unmatch(layer, await whyUnmatched(tap, reference));
  else {
    layer.notes = notesOn(layer, match);
    // The pairs are in the result's order unless its own axes had to be reordered.
    layer.lost =
      tap.isModelOutput && !match.layout.text?.startsWith("the result")
        ? lostChannels(result.shape, ...realValues(match))
        : null;
  }
  return [layer, layer.score ? match : undefined];
}

function rowOf(
  { tap, key, score, scaled, saturated, atTop, nonFinite, notes }: Scored,
  isFirst: boolean,
): ComparedLayer {
  const { layer, module, id, file, line, role } = tap;
  return {
    layer: (role === "unnamed" && key) || layer,
    module,
    id,
    file,
    line,
    reference: key,
    ...errorOf((isFirst && scaled?.score) || score),
    // The flat tail of a GELU lies at the end of its range too, but nothing is cut off there.
    saturated: score?.clippedShare ?? (tap.op === "TABLE" ? atTop : saturated),
    nonFinite,
    notes,
  };
}

function caveatsOn(layers: Scored[], first: number, hasEveryLayer: boolean, isPartial: boolean): string[] {
  const names = (some: Scored[]): string => distinct(some.map((each) => rowOf(each, false).layer)).join(", ");
  const scaled = layers.filter((each) => each.scaled);
  const ends = uncheckedEnds(layers);
  if (first < 0)
    return [
      scaled.length > 0 &&
        `These are right but for a constant factor, which is sound only if the model multiplies there: ${names(scaled)}.`,
      ends.length > 0 &&
        `A fault in these would not show, as neither they nor any layer after them was matched: ${names(ends)}.`,
    ].filter((caveat) => typeof caveat === "string");
  const layer = layers[first];
  const unchecked = uncheckedBefore(layers, first).map((at) => layers[at]);
  const inputs = [layer, ...unchecked]
    .flatMap(({ tap }) => tap.after.map((at) => layers[at]))
    .filter(({ score }) => score);
  return [
    !hasEveryLayer && "Only some layers were probed, so the fault may be in an earlier one.",
    hasEveryLayer &&
      inputs.length === 0 &&
      "No earlier layer was matched, so check that both sides had the same inputs and weights.",
    isPartial &&
      "The reference lacks some modules. If a norm follows this layer, save that too, since the two are fused.",
  ].filter((caveat) => typeof caveat === "string");
}

/** The lines inside and around a layer whose results were not saved, and the layers that the verdict could not rule out. */
function suspectsOf(layers: Scored[], rows: ComparedLayer[], { first, suspects }: Judgement): Suspect[] {
  const unsaved =
    first < 0 ? [] : [first, ...uncheckedBefore(layers, first)].flatMap((at) => layers[at].tap.through ?? []);
  const isNamed = ({ layer, line }: Suspect): boolean => layer === rows[first]?.layer && line === rows[first].line;
  const isPlain = first >= 0 && isClipped(layers[first]);
  return distinctPlaces([...(isPlain ? [] : unsaved), ...suspects.map((at) => rows[at])]).filter(
    (place) => !isNamed(place),
  );
}

function summaryOf(
  { verdict, first, output }: Judgement,
  layers: Scored[],
  rows: ComparedLayer[],
  isSure: boolean,
): string {
  const scored = rows.filter(({ sqnr }) => sqnr !== null).sort((a, b) => (a.sqnr ?? 0) - (b.sqnr ?? 0));
  const lost = first === output && layers[first]?.lost;
  if (verdict === "unchecked" && layers[output].hasBlankReference)
    return "The reference is all zeros or NaNs where the run should end, so the run was not checked.";
  if (first >= 0)
    return `${isSure ? "The first layer to go wrong is" : "The error first shows at"} ${layerText(rows[first])}: ${signsOf(rows[first])}${lost ? `, but ${lostText(lost)}` : ""}.`;
  if (verdict === "wrong")
    return `The error jumps at no layer, but ${rows[output].layer} has drifted to ${signsOf(rows[output])}.`;
  const lowest =
    scored[0].sqnr === EXACT_DB
      ? "all are exact"
      : `the lowest is ${scored[0].layer}, at ${decibelText(scored[0].sqnr ?? 0)}`;
  const coverage = `${scored.length} of ${rows.length} could be matched, and ${lowest}.`;
  return verdict === "unchecked"
    ? `The model's output has no match in the reference, so it was not checked. Of the layers, ${coverage}`
    : `The error jumps at no layer. ${coverage}`;
}

/** It holds a few tensors at a time. `onLayer` sees each layer's pair, if it has one. */
export async function compareResults(
  probed: ProbeRun,
  reference: Reference,
  { signal, onLayer }: { signal?: AbortSignal; onLayer?: (pairing: Pairing | undefined) => void } = {},
): Promise<RunComparison> {
  if (reference.recording) return compareRecorded(probed, reference.recording, { signal, onLayer });
  const run = { ...probed, manifest: { ...probed.manifest, taps: keyedAsIn(reference.keys, probed.manifest.taps) } };
  const { hasEveryLayer, taps, graph } = run.manifest;
  if (graph !== undefined && !reference.isRun)
    throw new SpirvError("no-match", "the run was probed with a recorded reference, so compare it with that");
  const finder = new CandidateFinder(run.manifest, reference);
  const layers: Scored[] = [];
  while (layers.length < taps.length) {
    signal?.throwIfAborted();
    const [layer, match] = await scoreLayer(run, reference, finder, layers);
    layers.push(layer);
    onLayer?.(match);
  }
  if (layers.every((each) => !each.score && !each.hasBlankReference)) {
    const named = layers.find(({ tap }) => reference.keys.includes(tap.key));
    const [ours, theirs] = [taps.map(({ key }) => key), reference.keys].map((keys) => keys.slice(0, 4).join(", "));
    const why = named?.notes[0] ?? `the run has ${ours}, and the reference has ${theirs}`;
    throw new SpirvError("no-match", `no layer fits the reference by name and shape: ${why}`);
  }
  const { isPartial } = finder;
  const judgement = judge(layers, { hasEveryLayer, isPartial });
  const { verdict, first } = judgement;
  const rows = layers.map((layer, at) => rowOf(layer, at === first));
  const suspects = suspectsOf(layers, rows, judgement);
  const summary = summaryOf(judgement, layers, rows, suspects.length === 0);
  return {
    verdict,
    summary,
    rows,
    first: rows[first] ?? null,
    suspects,
    caveats: [...caveatsOn(layers, first, hasEveryLayer, isPartial), ...(isRough(layers, judgement) ? [ROUGH] : [])],
  };
}
